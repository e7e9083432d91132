"""CountVectorizer and MultinomialNB. Usage: train SOURCE MODEL | score SOURCE MODEL OUT"""

import pickle
import sys
from pathlib import Path

import pyarrow.parquet as pq
from scores import PARQUET, scores_table
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB


def train(source: str, model: str) -> None:
    table = pq.read_table(source, columns=["text", "y"])
    y = table["y"].combine_chunks().dictionary_encode()
    words = CountVectorizer(token_pattern=r"[^\W_]+")  # Runs of letters and digits, as in nbsql.
    counts = words.fit_transform(table["text"].to_pylist())
    classifier = MultinomialNB().fit(counts, y.indices.to_numpy())
    Path(model).write_bytes(pickle.dumps((words, classifier, y.dictionary.to_pylist())))


def score(source: str, model: str, out: str) -> None:
    words, classifier, labels = pickle.loads(Path(model).read_bytes())
    table = pq.read_table(source, columns=["id", "text"])
    probabilities = classifier.predict_proba(words.transform(table["text"].to_pylist()))
    pq.write_table(scores_table(table["id"], labels, probabilities), out, **PARQUET)


if __name__ == "__main__":
    {"train": train, "score": score}[sys.argv[1]](*sys.argv[2:])
