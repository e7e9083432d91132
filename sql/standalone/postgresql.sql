-- nbsql for PostgreSQL 14 or later: Naive Bayes in SQL alone. Run this once in a schema, and then:
--
--     call nbsql_train('churn', 'customers', 'churned');
--     call nbsql_predict('churn', 'prospects', 'scores');
--
-- A statement cannot take a table as a parameter. So the functions of parts 3 to 5 each give the text of
-- a SELECT, into which other texts are spliced with ||, and those of part 6 execute it.
--
-- Naive Bayes for categories is these few pages, and the rest is for numbers, text and real data:
--
--     counting        nbsql_classes_counts and nbsql_category_spellings, at the top of nbsql_train
--     probabilities   nbsql_classes_priors and nbsql_category_likelihoods
--     scoring         nbsql_category_evidence in nbsql_score_evidence, and nbsql_score_choice
--
-- It is put together from the files of sql/ by `make standalone`, so edit those.

-- ==== 1. Reading cells

create or replace function nbsql_fail(message text) returns boolean language plpgsql immutable strict parallel safe as $body$
begin raise exception 'nbsql: %', message; end
$body$;
-- What " Sunny" and "sunny" share, and 1 and 1.0.
create or replace function nbsql_key(cell text) returns text language sql immutable parallel safe as $body$
    select nullif(((replace(replace(lower(replace(normalize(regexp_replace(regexp_replace(btrim(cell, e' \t\r\n  　'), '^[+]([0-9][0-9.]*)$', '\1'), '^(-?[0-9]+)[.]0+$', '\1'), nfc), 'İ', 'i') collate "und-x-icu") collate "C", 'ς', 'σ'), 'ß', 'ss')) collate "C"), '')
$body$;
create or replace function nbsql_words(cell text) returns text[] language sql immutable parallel safe as $body$
    select array_remove(regexp_split_to_array(cell, '[^\u0030-\u0039\u0041-\u005a\u0061-\u007a\u00aa-\u00aa\u00b2-\u00b3\u00b5-\u00b5\u00b9-\u00ba\u00bc-\u00be\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u02c1\u02c6-\u02d1\u02e0-\u02e4\u02ec-\u02ec\u02ee-\u02ee\u0300-\u0374\u0376-\u0377\u037a-\u037d\u037f-\u037f\u0386-\u0386\u0388-\u038a\u038c-\u038c\u038e-\u03a1\u03a3-\u03f5\u03f7-\u0481\u0483-\u052f\u0531-\u0556\u0559-\u0559\u0560-\u0588\u0591-\u05bd\u05bf-\u05bf\u05c1-\u05c2\u05c4-\u05c5\u05c7-\u05c7\u05d0-\u05ea\u05ef-\u05f2\u0610-\u061a\u0620-\u0669\u066e-\u06d3\u06d5-\u06dc\u06df-\u06e8\u06ea-\u06fc\u06ff-\u06ff\u0710-\u074a\u074d-\u07b1\u07c0-\u07f5\u07fa-\u07fa\u07fd-\u07fd\u0800-\u082d\u0840-\u085b\u0860-\u086a\u0870-\u0887\u0889-\u088e\u0898-\u08e1\u08e3-\u0963\u0966-\u096f\u0971-\u0983\u0985-\u098c\u098f-\u0990\u0993-\u09a8\u09aa-\u09b0\u09b2-\u09b2\u09b6-\u09b9\u09bc-\u09c4\u09c7-\u09c8\u09cb-\u09ce\u09d7-\u09d7\u09dc-\u09dd\u09df-\u09e3\u09e6-\u09f1\u09f4-\u09f9\u09fc-\u09fc\u09fe-\u09fe\u0a01-\u0a03\u0a05-\u0a0a\u0a0f-\u0a10\u0a13-\u0a28\u0a2a-\u0a30\u0a32-\u0a33\u0a35-\u0a36\u0a38-\u0a39\u0a3c-\u0a3c\u0a3e-\u0a42\u0a47-\u0a48\u0a4b-\u0a4d\u0a51-\u0a51\u0a59-\u0a5c\u0a5e-\u0a5e\u0a66-\u0a75\u0a81-\u0a83\u0a85-\u0a8d\u0a8f-\u0a91\u0a93-\u0aa8\u0aaa-\u0ab0\u0ab2-\u0ab3\u0ab5-\u0ab9\u0abc-\u0ac5\u0ac7-\u0ac9\u0acb-\u0acd\u0ad0-\u0ad0\u0ae0-\u0ae3\u0ae6-\u0aef\u0af9-\u0aff\u0b01-\u0b03\u0b05-\u0b0c\u0b0f-\u0b10\u0b13-\u0b28\u0b2a-\u0b30\u0b32-\u0b33\u0b35-\u0b39\u0b3c-\u0b44\u0b47-\u0b48\u0b4b-\u0b4d\u0b55-\u0b57\u0b5c-\u0b5d\u0b5f-\u0b63\u0b66-\u0b6f\u0b71-\u0b77\u0b82-\u0b83\u0b85-\u0b8a\u0b8e-\u0b90\u0b92-\u0b95\u0b99-\u0b9a\u0b9c-\u0b9c\u0b9e-\u0b9f\u0ba3-\u0ba4\u0ba8-\u0baa\u0bae-\u0bb9\u0bbe-\u0bc2\u0bc6-\u0bc8\u0bca-\u0bcd\u0bd0-\u0bd0\u0bd7-\u0bd7\u0be6-\u0bf2\u0c00-\u0c0c\u0c0e-\u0c10\u0c12-\u0c28\u0c2a-\u0c39\u0c3c-\u0c44\u0c46-\u0c48\u0c4a-\u0c4d\u0c55-\u0c56\u0c58-\u0c5a\u0c5d-\u0c5d\u0c60-\u0c63\u0c66-\u0c6f\u0c78-\u0c7e\u0c80-\u0c83\u0c85-\u0c8c\u0c8e-\u0c90\u0c92-\u0ca8\u0caa-\u0cb3\u0cb5-\u0cb9\u0cbc-\u0cc4\u0cc6-\u0cc8\u0cca-\u0ccd\u0cd5-\u0cd6\u0cdd-\u0cde\u0ce0-\u0ce3\u0ce6-\u0cef\u0cf1-\u0cf3\u0d00-\u0d0c\u0d0e-\u0d10\u0d12-\u0d44\u0d46-\u0d48\u0d4a-\u0d4e\u0d54-\u0d63\u0d66-\u0d78\u0d7a-\u0d7f\u0d81-\u0d83\u0d85-\u0d96\u0d9a-\u0db1\u0db3-\u0dbb\u0dbd-\u0dbd\u0dc0-\u0dc6\u0dca-\u0dca\u0dcf-\u0dd4\u0dd6-\u0dd6\u0dd8-\u0ddf\u0de6-\u0def\u0df2-\u0df3\u0e01-\u0e3a\u0e40-\u0e4e\u0e50-\u0e59\u0e81-\u0e82\u0e84-\u0e84\u0e86-\u0e8a\u0e8c-\u0ea3\u0ea5-\u0ea5\u0ea7-\u0ebd\u0ec0-\u0ec4\u0ec6-\u0ec6\u0ec8-\u0ece\u0ed0-\u0ed9\u0edc-\u0edf\u0f00-\u0f00\u0f18-\u0f19\u0f20-\u0f33\u0f35-\u0f35\u0f37-\u0f37\u0f39-\u0f39\u0f3e-\u0f47\u0f49-\u0f6c\u0f71-\u0f84\u0f86-\u0f97\u0f99-\u0fbc\u0fc6-\u0fc6\u1000-\u1049\u1050-\u109d\u10a0-\u10c5\u10c7-\u10c7\u10cd-\u10cd\u10d0-\u10fa\u10fc-\u1248\u124a-\u124d\u1250-\u1256\u1258-\u1258\u125a-\u125d\u1260-\u1288\u128a-\u128d\u1290-\u12b0\u12b2-\u12b5\u12b8-\u12be\u12c0-\u12c0\u12c2-\u12c5\u12c8-\u12d6\u12d8-\u1310\u1312-\u1315\u1318-\u135a\u135d-\u135f\u1369-\u137c\u1380-\u138f\u13a0-\u13f5\u13f8-\u13fd\u1401-\u166c\u166f-\u167f\u1681-\u169a\u16a0-\u16ea\u16ee-\u16f8\u1700-\u1715\u171f-\u1734\u1740-\u1753\u1760-\u176c\u176e-\u1770\u1772-\u1773\u1780-\u17d3\u17d7-\u17d7\u17dc-\u17dd\u17e0-\u17e9\u17f0-\u17f9\u180b-\u180d\u180f-\u1819\u1820-\u1878\u1880-\u18aa\u18b0-\u18f5\u1900-\u191e\u1920-\u192b\u1930-\u193b\u1946-\u196d\u1970-\u1974\u1980-\u19ab\u19b0-\u19c9\u19d0-\u19da\u1a00-\u1a1b\u1a20-\u1a5e\u1a60-\u1a7c\u1a7f-\u1a89\u1a90-\u1a99\u1aa7-\u1aa7\u1ab0-\u1ace\u1b00-\u1b4c\u1b50-\u1b59\u1b6b-\u1b73\u1b80-\u1bf3\u1c00-\u1c37\u1c40-\u1c49\u1c4d-\u1c7d\u1c80-\u1c88\u1c90-\u1cba\u1cbd-\u1cbf\u1cd0-\u1cd2\u1cd4-\u1cfa\u1d00-\u1f15\u1f18-\u1f1d\u1f20-\u1f45\u1f48-\u1f4d\u1f50-\u1f57\u1f59-\u1f59\u1f5b-\u1f5b\u1f5d-\u1f5d\u1f5f-\u1f7d\u1f80-\u1fb4\u1fb6-\u1fbc\u1fbe-\u1fbe\u1fc2-\u1fc4\u1fc6-\u1fcc\u1fd0-\u1fd3\u1fd6-\u1fdb\u1fe0-\u1fec\u1ff2-\u1ff4\u1ff6-\u1ffc\u2070-\u2071\u2074-\u2079\u207f-\u2089\u2090-\u209c\u20d0-\u20f0\u2102-\u2102\u2107-\u2107\u210a-\u2113\u2115-\u2115\u2119-\u211d\u2124-\u2124\u2126-\u2126\u2128-\u2128\u212a-\u212d\u212f-\u2139\u213c-\u213f\u2145-\u2149\u214e-\u214e\u2150-\u2189\u2460-\u249b\u24ea-\u24ff\u2776-\u2793\u2c00-\u2ce4\u2ceb-\u2cf3\u2cfd-\u2cfd\u2d00-\u2d25\u2d27-\u2d27\u2d2d-\u2d2d\u2d30-\u2d67\u2d6f-\u2d6f\u2d7f-\u2d96\u2da0-\u2da6\u2da8-\u2dae\u2db0-\u2db6\u2db8-\u2dbe\u2dc0-\u2dc6\u2dc8-\u2dce\u2dd0-\u2dd6\u2dd8-\u2dde\u2de0-\u2dff\u2e2f-\u2e2f\u3005-\u3007\u3021-\u302f\u3031-\u3035\u3038-\u303c\u3041-\u3096\u3099-\u309a\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff\u3105-\u312f\u3131-\u318e\u3192-\u3195\u31a0-\u31bf\u31f0-\u31ff\u3220-\u3229\u3248-\u324f\u3251-\u325f\u3280-\u3289\u32b1-\u32bf\u3400-\u4dbf\u4e00-\ua48c\ua4d0-\ua4fd\ua500-\ua60c\ua610-\ua62b\ua640-\ua672\ua674-\ua67d\ua67f-\ua6f1\ua717-\ua71f\ua722-\ua788\ua78b-\ua7ca\ua7d0-\ua7d1\ua7d3-\ua7d3\ua7d5-\ua7d9\ua7f2-\ua827\ua82c-\ua82c\ua830-\ua835\ua840-\ua873\ua880-\ua8c5\ua8d0-\ua8d9\ua8e0-\ua8f7\ua8fb-\ua8fb\ua8fd-\ua92d\ua930-\ua953\ua960-\ua97c\ua980-\ua9c0\ua9cf-\ua9d9\ua9e0-\ua9fe\uaa00-\uaa36\uaa40-\uaa4d\uaa50-\uaa59\uaa60-\uaa76\uaa7a-\uaac2\uaadb-\uaadd\uaae0-\uaaef\uaaf2-\uaaf6\uab01-\uab06\uab09-\uab0e\uab11-\uab16\uab20-\uab26\uab28-\uab2e\uab30-\uab5a\uab5c-\uab69\uab70-\uabea\uabec-\uabed\uabf0-\uabf9\uac00-\ud7a3\ud7b0-\ud7c6\ud7cb-\ud7fb\uf900-\ufa6d\ufa70-\ufad9\ufb00-\ufb06\ufb13-\ufb17\ufb1d-\ufb28\ufb2a-\ufb36\ufb38-\ufb3c\ufb3e-\ufb3e\ufb40-\ufb41\ufb43-\ufb44\ufb46-\ufbb1\ufbd3-\ufd3d\ufd50-\ufd8f\ufd92-\ufdc7\ufdf0-\ufdfb\ufe00-\ufe0f\ufe20-\ufe2f\ufe70-\ufe74\ufe76-\ufefc\uff10-\uff19\uff21-\uff3a\uff41-\uff5a\uff66-\uffbe\uffc2-\uffc7\uffca-\uffcf\uffd2-\uffd7\uffda-\uffdc\U00010000-\U0001000b\U0001000d-\U00010026\U00010028-\U0001003a\U0001003c-\U0001003d\U0001003f-\U0001004d\U00010050-\U0001005d\U00010080-\U000100fa\U00010107-\U00010133\U00010140-\U00010178\U0001018a-\U0001018b\U000101fd-\U000101fd\U00010280-\U0001029c\U000102a0-\U000102d0\U000102e0-\U000102fb\U00010300-\U00010323\U0001032d-\U0001034a\U00010350-\U0001037a\U00010380-\U0001039d\U000103a0-\U000103c3\U000103c8-\U000103cf\U000103d1-\U000103d5\U00010400-\U0001049d\U000104a0-\U000104a9\U000104b0-\U000104d3\U000104d8-\U000104fb\U00010500-\U00010527\U00010530-\U00010563\U00010570-\U0001057a\U0001057c-\U0001058a\U0001058c-\U00010592\U00010594-\U00010595\U00010597-\U000105a1\U000105a3-\U000105b1\U000105b3-\U000105b9\U000105bb-\U000105bc\U00010600-\U00010736\U00010740-\U00010755\U00010760-\U00010767\U00010780-\U00010785\U00010787-\U000107b0\U000107b2-\U000107ba\U00010800-\U00010805\U00010808-\U00010808\U0001080a-\U00010835\U00010837-\U00010838\U0001083c-\U0001083c\U0001083f-\U00010855\U00010858-\U00010876\U00010879-\U0001089e\U000108a7-\U000108af\U000108e0-\U000108f2\U000108f4-\U000108f5\U000108fb-\U0001091b\U00010920-\U00010939\U00010980-\U000109b7\U000109bc-\U000109cf\U000109d2-\U00010a03\U00010a05-\U00010a06\U00010a0c-\U00010a13\U00010a15-\U00010a17\U00010a19-\U00010a35\U00010a38-\U00010a3a\U00010a3f-\U00010a48\U00010a60-\U00010a7e\U00010a80-\U00010a9f\U00010ac0-\U00010ac7\U00010ac9-\U00010ae6\U00010aeb-\U00010aef\U00010b00-\U00010b35\U00010b40-\U00010b55\U00010b58-\U00010b72\U00010b78-\U00010b91\U00010ba9-\U00010baf\U00010c00-\U00010c48\U00010c80-\U00010cb2\U00010cc0-\U00010cf2\U00010cfa-\U00010d27\U00010d30-\U00010d39\U00010e60-\U00010e7e\U00010e80-\U00010ea9\U00010eab-\U00010eac\U00010eb0-\U00010eb1\U00010efd-\U00010f27\U00010f30-\U00010f54\U00010f70-\U00010f85\U00010fb0-\U00010fcb\U00010fe0-\U00010ff6\U00011000-\U00011046\U00011052-\U00011075\U0001107f-\U000110ba\U000110c2-\U000110c2\U000110d0-\U000110e8\U000110f0-\U000110f9\U00011100-\U00011134\U00011136-\U0001113f\U00011144-\U00011147\U00011150-\U00011173\U00011176-\U00011176\U00011180-\U000111c4\U000111c9-\U000111cc\U000111ce-\U000111da\U000111dc-\U000111dc\U000111e1-\U000111f4\U00011200-\U00011211\U00011213-\U00011237\U0001123e-\U00011241\U00011280-\U00011286\U00011288-\U00011288\U0001128a-\U0001128d\U0001128f-\U0001129d\U0001129f-\U000112a8\U000112b0-\U000112ea\U000112f0-\U000112f9\U00011300-\U00011303\U00011305-\U0001130c\U0001130f-\U00011310\U00011313-\U00011328\U0001132a-\U00011330\U00011332-\U00011333\U00011335-\U00011339\U0001133b-\U00011344\U00011347-\U00011348\U0001134b-\U0001134d\U00011350-\U00011350\U00011357-\U00011357\U0001135d-\U00011363\U00011366-\U0001136c\U00011370-\U00011374\U00011400-\U0001144a\U00011450-\U00011459\U0001145e-\U00011461\U00011480-\U000114c5\U000114c7-\U000114c7\U000114d0-\U000114d9\U00011580-\U000115b5\U000115b8-\U000115c0\U000115d8-\U000115dd\U00011600-\U00011640\U00011644-\U00011644\U00011650-\U00011659\U00011680-\U000116b8\U000116c0-\U000116c9\U00011700-\U0001171a\U0001171d-\U0001172b\U00011730-\U0001173b\U00011740-\U00011746\U00011800-\U0001183a\U000118a0-\U000118f2\U000118ff-\U00011906\U00011909-\U00011909\U0001190c-\U00011913\U00011915-\U00011916\U00011918-\U00011935\U00011937-\U00011938\U0001193b-\U00011943\U00011950-\U00011959\U000119a0-\U000119a7\U000119aa-\U000119d7\U000119da-\U000119e1\U000119e3-\U000119e4\U00011a00-\U00011a3e\U00011a47-\U00011a47\U00011a50-\U00011a99\U00011a9d-\U00011a9d\U00011ab0-\U00011af8\U00011c00-\U00011c08\U00011c0a-\U00011c36\U00011c38-\U00011c40\U00011c50-\U00011c6c\U00011c72-\U00011c8f\U00011c92-\U00011ca7\U00011ca9-\U00011cb6\U00011d00-\U00011d06\U00011d08-\U00011d09\U00011d0b-\U00011d36\U00011d3a-\U00011d3a\U00011d3c-\U00011d3d\U00011d3f-\U00011d47\U00011d50-\U00011d59\U00011d60-\U00011d65\U00011d67-\U00011d68\U00011d6a-\U00011d8e\U00011d90-\U00011d91\U00011d93-\U00011d98\U00011da0-\U00011da9\U00011ee0-\U00011ef6\U00011f00-\U00011f10\U00011f12-\U00011f3a\U00011f3e-\U00011f42\U00011f50-\U00011f59\U00011fb0-\U00011fb0\U00011fc0-\U00011fd4\U00012000-\U00012399\U00012400-\U0001246e\U00012480-\U00012543\U00012f90-\U00012ff0\U00013000-\U0001342f\U00013440-\U00013455\U00014400-\U00014646\U00016800-\U00016a38\U00016a40-\U00016a5e\U00016a60-\U00016a69\U00016a70-\U00016abe\U00016ac0-\U00016ac9\U00016ad0-\U00016aed\U00016af0-\U00016af4\U00016b00-\U00016b36\U00016b40-\U00016b43\U00016b50-\U00016b59\U00016b5b-\U00016b61\U00016b63-\U00016b77\U00016b7d-\U00016b8f\U00016e40-\U00016e96\U00016f00-\U00016f4a\U00016f4f-\U00016f87\U00016f8f-\U00016f9f\U00016fe0-\U00016fe1\U00016fe3-\U00016fe4\U00016ff0-\U00016ff1\U00017000-\U000187f7\U00018800-\U00018cd5\U00018d00-\U00018d08\U0001aff0-\U0001aff3\U0001aff5-\U0001affb\U0001affd-\U0001affe\U0001b000-\U0001b122\U0001b132-\U0001b132\U0001b150-\U0001b152\U0001b155-\U0001b155\U0001b164-\U0001b167\U0001b170-\U0001b2fb\U0001bc00-\U0001bc6a\U0001bc70-\U0001bc7c\U0001bc80-\U0001bc88\U0001bc90-\U0001bc99\U0001bc9d-\U0001bc9e\U0001cf00-\U0001cf2d\U0001cf30-\U0001cf46\U0001d165-\U0001d169\U0001d16d-\U0001d172\U0001d17b-\U0001d182\U0001d185-\U0001d18b\U0001d1aa-\U0001d1ad\U0001d242-\U0001d244\U0001d2c0-\U0001d2d3\U0001d2e0-\U0001d2f3\U0001d360-\U0001d378\U0001d400-\U0001d454\U0001d456-\U0001d49c\U0001d49e-\U0001d49f\U0001d4a2-\U0001d4a2\U0001d4a5-\U0001d4a6\U0001d4a9-\U0001d4ac\U0001d4ae-\U0001d4b9\U0001d4bb-\U0001d4bb\U0001d4bd-\U0001d4c3\U0001d4c5-\U0001d505\U0001d507-\U0001d50a\U0001d50d-\U0001d514\U0001d516-\U0001d51c\U0001d51e-\U0001d539\U0001d53b-\U0001d53e\U0001d540-\U0001d544\U0001d546-\U0001d546\U0001d54a-\U0001d550\U0001d552-\U0001d6a5\U0001d6a8-\U0001d6c0\U0001d6c2-\U0001d6da\U0001d6dc-\U0001d6fa\U0001d6fc-\U0001d714\U0001d716-\U0001d734\U0001d736-\U0001d74e\U0001d750-\U0001d76e\U0001d770-\U0001d788\U0001d78a-\U0001d7a8\U0001d7aa-\U0001d7c2\U0001d7c4-\U0001d7cb\U0001d7ce-\U0001d7ff\U0001da00-\U0001da36\U0001da3b-\U0001da6c\U0001da75-\U0001da75\U0001da84-\U0001da84\U0001da9b-\U0001da9f\U0001daa1-\U0001daaf\U0001df00-\U0001df1e\U0001df25-\U0001df2a\U0001e000-\U0001e006\U0001e008-\U0001e018\U0001e01b-\U0001e021\U0001e023-\U0001e024\U0001e026-\U0001e02a\U0001e030-\U0001e06d\U0001e08f-\U0001e08f\U0001e100-\U0001e12c\U0001e130-\U0001e13d\U0001e140-\U0001e149\U0001e14e-\U0001e14e\U0001e290-\U0001e2ae\U0001e2c0-\U0001e2f9\U0001e4d0-\U0001e4f9\U0001e7e0-\U0001e7e6\U0001e7e8-\U0001e7eb\U0001e7ed-\U0001e7ee\U0001e7f0-\U0001e7fe\U0001e800-\U0001e8c4\U0001e8c7-\U0001e8d6\U0001e900-\U0001e94b\U0001e950-\U0001e959\U0001ec71-\U0001ecab\U0001ecad-\U0001ecaf\U0001ecb1-\U0001ecb4\U0001ed01-\U0001ed2d\U0001ed2f-\U0001ed3d\U0001ee00-\U0001ee03\U0001ee05-\U0001ee1f\U0001ee21-\U0001ee22\U0001ee24-\U0001ee24\U0001ee27-\U0001ee27\U0001ee29-\U0001ee32\U0001ee34-\U0001ee37\U0001ee39-\U0001ee39\U0001ee3b-\U0001ee3b\U0001ee42-\U0001ee42\U0001ee47-\U0001ee47\U0001ee49-\U0001ee49\U0001ee4b-\U0001ee4b\U0001ee4d-\U0001ee4f\U0001ee51-\U0001ee52\U0001ee54-\U0001ee54\U0001ee57-\U0001ee57\U0001ee59-\U0001ee59\U0001ee5b-\U0001ee5b\U0001ee5d-\U0001ee5d\U0001ee5f-\U0001ee5f\U0001ee61-\U0001ee62\U0001ee64-\U0001ee64\U0001ee67-\U0001ee6a\U0001ee6c-\U0001ee72\U0001ee74-\U0001ee77\U0001ee79-\U0001ee7c\U0001ee7e-\U0001ee7e\U0001ee80-\U0001ee89\U0001ee8b-\U0001ee9b\U0001eea1-\U0001eea3\U0001eea5-\U0001eea9\U0001eeab-\U0001eebb\U0001f100-\U0001f10c\U0001fbf0-\U0001fbf9\U00020000-\U0002a6df\U0002a700-\U0002b739\U0002b740-\U0002b81d\U0002b820-\U0002cea1\U0002ceb0-\U0002ebe0\U0002f800-\U0002fa1d\U00030000-\U0003134a\U00031350-\U000323af\U000e0100-\U000e01ef]+'), '')
$body$;
create or replace function nbsql_is_missing(cell text) returns boolean language sql immutable parallel safe as $body$
    select lower(btrim(cell, e' \t\r\n  　')) in ('', 'na', 'n/a', 'nan', '?', '-', '–', '—', 'null', 'none', '<na>', '\n', '#n/a', '#div/0!', '#value!', '#ref!', '#name?', '#num!', '#null!', '#spill!', '#calc!', 'inf', '+inf', '-inf', 'infinity', '+infinity', '-infinity')
$body$;
create or replace function nbsql_finite(x float8) returns float8 language sql immutable parallel safe as $body$
    select case when abs(x) < cast(1e-100 as float8) then 0 when abs(x) < cast(1e+100 as float8) then x end
$body$;
create or replace function nbsql_double(cell text) returns float8 language sql immutable parallel safe as $body$
    select case when octet_length(cell) < 200 and cell ~ '^[ \t\r\n]*[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?0*[0-9]{1,2})?[ \t\r\n]*$' then cast(cell as float8) when octet_length(cell) < 5000 and cell ~ '^[ \t\r\n]*[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?0*[0-9]{1,4})?[ \t\r\n]*$' then case when abs(cast(cell as numeric)) < 2.5e-324 then 0 when abs(cast(cell as numeric)) <= 1.7976931348623158e308 then cast(cell as float8) end end
$body$;
create or replace function nbsql_number(name text, cell text) returns float8 language sql immutable parallel safe as $body$
    select coalesce(nbsql_double(cell), case when not nbsql_is_missing(cell) then nbsql_fail('not a plain number in ' || name || ': ' || cell)::integer end)
$body$;

create or replace function nbsql_types(source regclass) returns table (name text, type text, class "char") language sql stable as $body$
    select attname::text, typname::text, case when typname <> 'money' then typcategory end
    from pg_attribute join pg_type on pg_type.oid = atttypid
    where attrelid = source and attnum > 0 and not attisdropped
$body$;

-- The expression for a column's cell: a finite number or null for a number, and else text.
create or replace function nbsql_cell(source regclass, feature text, role text) returns text language plpgsql stable as $body$
declare found record;
begin
    select * into found from nbsql_types(source) where lower(name) = lower(feature) order by name <> feature limit 1;
    if found.name is null then raise exception 'nbsql: % has no column %', source, feature; end if;
    return format(case
        when role = 'number' and found.class = 'N' then 'nbsql_finite(%1$I::float8)'
        when role = 'number' then 'nbsql_finite(nbsql_number(%2$L, %1$I::text collate "C"))'
        when found.class in ('N', 'D') then $sql$(case when pg_typeof(%1$I) = 'numeric'::regtype then regexp_replace(case when pg_typeof(%1$I) = any ('{float4,float8,numeric}'::regtype[]) then nullif(regexp_replace(%1$I::text, '[.]0+$', ''), 'NaN') else %1$I::text end, '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') else coalesce(case when pg_typeof(%1$I) = 'timestamptz'::regtype then timezone('UTC', %1$I::text::timestamptz)::text || '+00' end, case when pg_typeof(%1$I) = any ('{float4,float8,numeric}'::regtype[]) then nullif(regexp_replace(%1$I::text, '[.]0+$', ''), 'NaN') else %1$I::text end) end collate "C")$sql$
        else '(%1$I::text collate "C")'
    end, found.name, feature);
end
$body$;

-- A select list with a row for each cell of the columns that have a role, or with no roles of all.
create or replace function nbsql_cells(source regclass, roles jsonb, wanted text) returns text language sql stable as $body$
    select format('unnest(array[%s]::text[]) as feature, unnest(array[%s]::%s[]) as value',
        string_agg(quote_literal(feature), ', '), string_agg(nbsql_cell(source, feature, wanted), ', '),
        case when wanted = 'number' then 'float8' else 'text' end)
    from (
        select feature from jsonb_to_recordset(roles) as roles (feature text, role text) where role = wanted
        union all select name from nbsql_types(source) where roles is null
    ) as features
$body$;

create or replace function nbsql_roles(model regclass) returns jsonb language plpgsql stable as $body$
declare roles jsonb;
begin
    if array['kind', 'feature', 'parent_1', 'value_key', 'value', 'class_key'] <@ array(select name from nbsql_types(model)) then
        execute format($sql$
            select jsonb_agg(jsonb_build_object('feature', feature, 'role', value_key, 'reason', value, 'type', parent_1) order by feature collate "C")
            from %s where kind = 'column'$sql$, model) into roles;
    end if;
    if roles is null then raise exception 'nbsql: % was not made by nbsql_train', model; end if;
    return roles;
end
$body$;

-- ==== 2. Training, which is counting

create or replace procedure nbsql_train(
    model text, source regclass, target text, alpha float8 = 1,
    ignore text[] = '{}', category text[] = '{}', number text[] = '{}', text text[] = '{}'
) language plpgsql set jit = off set enable_nestloop = off set work_mem = '64MB' set enable_sort = off as $body$
declare roles jsonb; counts text;
begin
    execute $sql$select jsonb_agg(roles) from (
-- A column and its role: as asked, or by about 10,000 rows from all over the table.
with nbsql_table as not materialized (select * from $sql$ || source || $sql$),
nbsql_types as (select * from nbsql_types($6)),
size as (select count(*) as all_rows, cast(floor(count(*) / 10000) + 1 as integer) as stride from nbsql_table),
nbsql_sample as (select * from (select row_number() over () as nbsql_row, * from nbsql_table) as numbered where nbsql_row % (select stride from size) = 0),
spellings as (
    select feature, lower(trim(value)) as cell, count(*) as tally
    from (select $sql$ || nbsql_cells(source, null, null) || $sql$ from nbsql_sample) as cells
    group by 1, 2
),
shapes as (
    select
        feature, sum(tally) as filled, count(*) as different, min(x) as lowest, max(x) as highest,
        sum(case when x = floor(x) then tally else 0 end) as whole,
        sum(case when (cell ~ '^0[0-9]+$') then tally else 0 end) as padded,
        sum(case when x is not null or (cell ~ '^[-$€£( ]*[0-9][0-9,. ]*[%€)]?$') then tally else 0 end) as numbers,
        sum(case when (cell ~ '^([a-z]+,? )?([0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{2,4}|[0-9]{4}-[01][0-9]|(19|20)[0-9]{2}[01][0-9][0-3][0-9]|([0-9]{1,2}[-. ]*)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|ene|fev|mär|abr|mai|giu|lug|ago|set|okt|dez|gen|fév|mrz|avr|mag|aoû|out|déc|maa|mei|aou|ott|dic)[a-z.]*[-, ]+[0-9, ]{2,8})([t ,]+[0-9]{1,2}:.*)?$') then tally else 0 end) as dates,
        sum(tally * (1 + length(cell) - length(replace(cell, ' ', '')))) / sum(tally) as words
    from (select spellings.*, nbsql_double(cell) as x from spellings where not nbsql_is_missing(cell)) as parsed
    group by feature
),
asked as (
    select $1 as name, 'target' as role
    union select unnest($2), 'ignored'
    union select unnest($3), 'category'
    union select unnest($4), 'number'
    union select unnest($5), 'text'
),
chosen as (
    select feature, type, case
        when role is not null then role || ': as asked'
        when filled is null then 'ignored: empty'
        when dates >= 0.9 * filled then 'ignored: dates'
        when lowest >= 10000 and highest <= 70000 and (lower(regexp_replace(feature, '([a-z])([A-Z])', '\1_\2', 'g')) ~ '(^|_)date(_|$)|ed_(at|on)$') then 'ignored: dates, as a spreadsheet counts them'
        when (lower(regexp_replace(feature, '([a-z])([A-Z])', '\1_\2', 'g')) ~ '(^|[^a-z])(id|uuid|guid|key)$|^id[^a-z]|^index$') then
            case when filled > 1 and different >= 0.9 * filled then 'ignored: a key' else 'category: codes, by its name' end
        when whole = filled and lowest >= 0 and highest <= 1 then 'category: a 0/1 flag'
        -- Chance would repeat some of so many whole numbers in so little room.
        when whole = filled and different = filled and filled >= 20 and lowest >= 0
            and (highest - lowest < filled * filled / 20 and filled >= 100 or highest <= all_rows) then 'ignored: a serial number'
        when (numbers >= 0.9 * filled or different > 12 and numbers >= 0.5 * filled and words < 2) and padded = 0
            and not (lower(regexp_replace(feature, '([a-z])([A-Z])', '\1_\2', 'g')) ~ '(^|[^a-z])(zip|code|sku)$|(zip|post)code$') then 'number: numbers'
        when words >= 2 and different > 0.75 * filled and filled > 1 or words >= 4 and different >= 50 then 'text: free text'
        when filled >= 20 and different > case when filled >= 100 then 0.7 else 0.95 end * filled then 'ignored: a key'
        else 'category: words'
    end as choice
    from (select name as feature, type from nbsql_types) as types
    left join shapes using (feature)
    left join asked on lower(name) = lower(feature)
    cross join size
),
problems as (
    select 'the table has no column ' || coalesce(name, 'null') as problem from asked where coalesce(lower(name), '') not in (select lower(name) from nbsql_types)
    union all select min(name) || ' has two roles' from asked group by lower(name) having count(distinct role) > 1
    union all select 'a column''s name may not start with nbsql_, as ' || name || ' does' from nbsql_types where starts_with(lower(name), 'nbsql_')
)
select distinct feature, split_part(choice, ': ', 1) as role, split_part(choice, ': ', 2) as reason, type
from chosen
where (select nbsql_fail(min(problem)) from problems) is null
    ) as roles$sql$ into roles using target, ignore, category, number, text, source;

    counts := $sql$
with nbsql_read_rows as not materialized (select $sql$ || nbsql_cell(source, target, 'target') || $sql$ as nbsql_class, * from $sql$ || source || $sql$),
nbsql_classes_counts as (
    -- A label, and how many rows have it.
    select nbsql_class, count(*) as tally, count(*) as n
    from nbsql_read_rows as each_row
    group by nbsql_class
),
nbsql_categories as not materialized (select nbsql_class, $sql$ || nbsql_cells(source, roles, 'category') || $sql$ from nbsql_read_rows),
nbsql_category_spellings as (
    -- A feature's value in one class, and how many rows have it. This GROUP BY is all of training.
    with observations as (select * from nbsql_categories as observations)
    select nbsql_class, feature, value, count(*) as tally, count(*) as n
    from observations
    group by nbsql_class, feature, value
),
nbsql_category_counts as (
    -- As category/counts. The test of tally stops a planner from making a key for each row, ahead of the grouping.
    with keyed as (
        select spellings.*, case when tally > 0 then nbsql_key(value) end as own_key
        from nbsql_category_spellings as spellings offset '0'
    )
    select
        nbsql_class, feature, own_key as value_key, tally, n,
        case when own_key is not null then normalize(btrim(value, e' \t\r\n  　'), nfc) end as value
    from keyed
    where own_key is not null
),
nbsql_numbers as not materialized (select nbsql_class, $sql$ || nbsql_cells(source, roles, 'number') || $sql$ from nbsql_read_rows),
nbsql_roles as materialized (select * from jsonb_to_recordset($1) as roles (feature text, role text, reason text, type text)),
nbsql_first_widths as (
    -- How wide a number's cells are for now. Its first values can show that some are too fine for all the
    -- rows, since they alone would round to over 2,000 ends of cells. That spares counting each value apart.
    with firsts as (
        select feature, value from nbsql_numbers as numbers where nbsql_class is not null
        limit 4000 * (select count(*) from nbsql_roles as roles where role = 'number')
    ),
    few as (
        select feature, bits
        from firsts cross join (select bits, power(cast(2.0e0 as float8), bits + 11) + 1 as splitter from generate_series(0, 36, 4) as series (bits)) as series
        group by feature, bits
        having count(distinct value * splitter - (value * splitter - value)) <= 2000
    )
    select feature, cast(greatest(1, power(cast(2.0e0 as float8), min(bits) - 3)) as bigint) as nbsql_width from few group by feature
),
nbsql_widths as (
    select numbers.*, coalesce(nbsql_width, 1) as nbsql_width
    from nbsql_numbers as numbers left join nbsql_first_widths as widths using (feature)
),
nbsql_histogram_counts as (
    -- A cell of a number's histogram in one class: its rows, and the moments of their values. A cell
    -- runs from one number of `precision` significant bits up to the next, so cells are the same for
    -- any rows and their counts add up. Its key is its upper end's position among numbers of 42 bits.
    with observations as (select * from nbsql_widths as observations),
    -- Veltkamp's splitting rounds to the nearest such number, exactly and with no logarithm.
    rounded as (select observations.*, value * (nbsql_width * 2048 + 1) - (value * (nbsql_width * 2048 + 1) - value) as nearest from observations),
    sums as (
        select
            nbsql_class, feature, nearest, case when value > nearest then nbsql_width else 0 end as step,
            count(value) as tally,
            count(*) as n,
            sum(1 * (value - nearest)) as offsets,
            sum(1 * (value - nearest) * (value - nearest)) as squares
        from rounded
        group by nbsql_class, feature, nearest, case when value > nearest then nbsql_width else 0 end
    ),
    -- Anything smaller than 1e-300 is in the cell of 0.
    octaves as (
        select sums.*, floor(ln(case when abs(nearest) > cast(1e-300 as float8) then abs(nearest) end) / ln(cast(2.0e0 as float8))) as octave
        from sums
        where tally > 0
    )
    select
        nbsql_class, feature, coalesce(cast(sign(nearest) * (1023 + octave + abs(nearest) / power(cast(2.0e0 as float8), octave)) * cast(2199023255552.0e0 as float8) as bigint) + step, 0) as value_key, tally, n,
        nearest + offsets / n as mean,
        case when cast(0.999999999999e0 as float8) * squares > offsets / n * offsets then squares - offsets / n * offsets else 0 end as m2
    from octaves
),
nbsql_texts as not materialized (select nbsql_class, $sql$ || nbsql_cells(source, roles, 'text') || $sql$ from nbsql_read_rows),
nbsql_words_tokens as (
    -- A term of one text, once for each time that it is there: a word, a run of words, or a run of
    -- characters. Words are runs of letters, marks and digits, in any script and in lower case.
    with texts as (
        select nbsql_class, feature, nbsql_words((replace(replace(lower(replace(normalize(value, nfc), 'İ', 'i') collate "und-x-icu") collate "C", 'ς', 'σ'), 'ß', 'ss'))) as content
        from nbsql_texts as each_row
        where value is not null
        offset '0'
    ),
    terms as (select nbsql_class, feature, unnest(content) as term from texts)
    select * from terms where term <> ''
),
nbsql_words_terms as (
    select nbsql_class, feature, (term collate "C") as term, cast(1.0e0 as float8) as times
    from nbsql_words_tokens as tokens
),
nbsql_words_presence as (
    -- The empty term, which marks a row that has a text at all.
    select nbsql_class, feature, '' as term, cast(1.0e0 as float8) as times from nbsql_texts as texts where btrim(value, e' \t\r\n  　') <> ''
),
nbsql_words_counts as (
    -- A term in one class, and how many times it is there. For Bernoulli's model, in how many rows.
    select nbsql_class, feature, term as value_key, count(*) as tally, sum(times * 1) as n
    from (
        select * from nbsql_words_terms as terms
        union all
        select * from nbsql_words_presence as presence
    ) as terms
    group by nbsql_class, feature, term
),
nbsql_classes_labels as (
    -- A label as it is spelt in the source, and the class that it names. A missing label has no key.
    select distinct nbsql_class, case when (btrim(cast(nbsql_class as text), e' \t\r\n  　') collate "C") not in ('NULL', 'Null', 'null', '\N', 'NaN', 'nan', 'NAN', '<NA>', '#N/A', '#n/a', '#DIV/0!', '#VALUE!', '#REF!', '#NAME?', '#NUM!', '#NULL!', '#SPILL!', '#CALC!', 'NA', 'na', 'N/A', 'n/a', 'N/a', '?') then nbsql_key(cast(nbsql_class as text)) end as class_key, normalize(btrim(cast(nbsql_class as text), e' \t\r\n  　'), nfc) as class
    from nbsql_classes_counts as counts
),
nbsql_count_parts as (
    -- Everything that one pass over the source learns: each kind's counts, in the stored columns.
    with parts as (
        select
            cast('class' as text) as kind, cast((select feature from nbsql_roles where role = 'target') as text) as feature, cast('' as text) as parent_1, cast('' as text) as parent_2,
            cast('' as text) as value_key, cast(null as text) as value, cast(null as double precision) as mean, cast(null as double precision) as m2,
            cast(tally as bigint) as tally, cast(n as double precision) as n, nbsql_class
        from nbsql_classes_counts as counts
        union all
        select
            cast('category' as text) as kind, cast(feature as text) as feature, cast('' as text) as parent_1, cast('' as text) as parent_2,
            cast(value_key as text) as value_key, cast(value as text) as value, cast(null as double precision) as mean, cast(null as double precision) as m2,
            cast(tally as bigint) as tally, cast(n as double precision) as n, nbsql_class
        from nbsql_category_counts as counts
        union all
        select
            cast('histogram' as text) as kind, cast(feature as text) as feature, cast('' as text) as parent_1, cast('' as text) as parent_2,
            cast(value_key as text) as value_key, cast(null as text) as value, cast(mean as double precision) as mean, cast(m2 as double precision) as m2,
            cast(tally as bigint) as tally, cast(n as double precision) as n, nbsql_class
        from nbsql_histogram_counts as counts
        union all
        select
            cast('words' as text) as kind, cast(feature as text) as feature, cast('' as text) as parent_1, cast('' as text) as parent_2,
            cast(value_key as text) as value_key, cast(null as text) as value, cast(null as double precision) as mean, cast(null as double precision) as m2,
            cast(tally as bigint) as tally, cast(n as double precision) as n, nbsql_class
        from nbsql_words_counts as counts
    )
    select
        kind, feature, parent_1, parent_2, case when kind = 'class' then class_key else value_key end as value_key,
        case when kind = 'class' then class else value end as value, class_key, tally, n, mean, m2, 0 as fold
    from parts
    left join nbsql_classes_labels as labels on labels.nbsql_class = parts.nbsql_class
    where kind = 'class' or class_key is not null
),
nbsql_histogram_crowded as (
    -- A number with more than `most` cells, and how far apart two neighbours are that have to become
    -- one. Neighbours share a cell once it is wider than the highest bit in which their keys differ.
    with cells as (
        select distinct feature, cast(value_key as bigint) - 1 + 4503599627370496 as cell
        from nbsql_count_parts as parts
        where kind = 'histogram' and class_key is not null
    ),
    neighbours as (select feature, cell, lag(cell) over (partition by feature order by cell) as previous from cells),
    ranked as (
        select
            feature,
            (cell | previous) - (cell & previous) as differing_bits,
            row_number() over (partition by feature order by (cell | previous) - (cell & previous) desc) as ordinal
        from neighbours
        where previous is not null
    )
    select feature, differing_bits from ranked where ordinal = 1000
),
nbsql_final_widths as (
    -- The narrowest cells that leave a number at most 1,000.
    select roles.feature, greatest(coalesce(min(nbsql_width), 1), coalesce(min(power(cast(2.0e0 as float8), bits)), 1)) as width
    from nbsql_roles as roles
    left join nbsql_first_widths as firsts using (feature)
    left join nbsql_histogram_crowded as crowded using (feature)
    left join generate_series(0, 40) as series (bits) on power(cast(2.0e0 as float8), bits) > least(differing_bits, 549755813888)
        and differing_bits is not null
    where role = 'number'
    group by roles.feature
),
nbsql_histogram_coarsened as (
    -- A part of the counts, where a number's cell has the key of the final one around it.
    select
        kind, feature, parent_1, parent_2, value, class_key, tally, n, mean, m2,
        case when kind = 'histogram' then cast(cast(ceil(cast(value_key as double precision) / width) * width as bigint) as text) else value_key end as value_key
    from nbsql_count_parts as parts left join nbsql_final_widths as widths using (feature)
),
nbsql_count_merge as (
    -- One row of the stored counts: the sum of its parts. Training, updating, forgetting (with negative
    -- parts), merging models and leaving a fold out are all this one query.
    with parts as (select * from nbsql_histogram_coarsened as parts where class_key is not null),
    --     mean = Σ n × mean / Σ n
    --     m2   = Σ (m2 + n × (part's mean − mean)²), the sum of squared deviations
    -- Offsets from one of the parts' own means are small, so no digits are lost near a large mean.
    anchors as (
        select feature, value_key, class_key, min(mean) as anchor
        from parts
        where mean is not null
        group by feature, value_key, class_key
    ),
    centres as (
        select feature, value_key, class_key, min(anchor) + sum(n * (mean - anchor)) / nullif(sum(n), 0) as centre
        from parts
        join anchors using (feature, value_key, class_key)
        where mean is not null
        group by feature, value_key, class_key
    ),
    sums as (
        select
            kind, feature, parent_1, parent_2, value_key, class_key, cast(sum(tally) as bigint) as tally,
            case when sum(n) > cast(1e-12 as float8) * sum(abs(n)) then sum(n) else 0 end as n,
            min(centre) as mean, sum(m2 + n * (mean - centre) * (mean - centre)) as m2
        from parts
        left join centres using (feature, value_key, class_key)
        group by kind, feature, parent_1, parent_2, value_key, class_key
    ),
    -- A level is shown in its commonest spelling.
    spellings as (
        select
            feature, value_key, value,
            row_number() over (partition by feature, value_key order by sum(tally) desc, (value collate "C")) as ordinal
        from parts
        where value is not null
        group by feature, value_key, value
    )
    select kind, sums.feature, parent_1, parent_2, sums.value_key, coalesce(value, sums.value_key) as value, class_key, tally, n, mean, m2
    from sums
    left join spellings on spellings.feature = sums.feature and spellings.value_key = sums.value_key and ordinal = 1
    where tally <> 0
),
nbsql_result as (
    -- The model: the counts, its settings and its columns' roles. Or else what is wrong.
    with classes as (select count(*) as classes, sum(tally) as labelled from nbsql_count_merge as counts where kind = 'class'),
    problems as (
        select 'alpha must be 0 or more' as problem where not coalesce(cast($2 as double precision) between 0 and 1e40, false)
        union all select 'no column is left to learn from; name one in category, number or text' from nbsql_roles as roles having count(case when role in ('category', 'number', 'text') then 1 end) = 0
        union all select 'the target has ' || classes || ' classes in ' || coalesce(labelled, 0) || ' rows; choose another'
        from classes where classes not between 2 and 5000 or labelled >= 20 and classes > 0.9 * labelled
        union all select 'the label ' || value || ' may mean that there is none; make it null, or spell it out'
        from nbsql_count_parts as parts where kind = 'class' and value in ('NA', 'na', 'N/A', 'n/a', 'N/a', '?')
    ),
    model as (
        select * from nbsql_count_merge as counts
        union all select 'setting', 'alpha', '', '', '', '', null, 0, cast($2 as double precision), null, null
        union all select 'column', feature, type, '', role, reason, null, 0, width, null, null
        from nbsql_roles as roles left join nbsql_final_widths as widths using (feature)
    )
    select * from model where (select nbsql_fail(min(problem)) from problems) is null
)
select * from nbsql_result
    $sql$;

    -- Only a model is ever replaced, and it keeps its grants and the views on it.
    if to_regclass(model) is null then
        execute format('create table %s as %s', nbsql_name(model), counts) using roles, alpha;
        execute format('alter table %s replica identity full', model::regclass);
    elsif nbsql_roles(model::regclass) is not null then
        execute format('lock table %s in exclusive mode', model::regclass);
        execute format('with old as (delete from %1$s) insert into %1$s %2$s', model::regclass, counts) using roles, alpha;
    end if;
    execute format('analyze %s', model::regclass);
exception when raise_exception then raise exception '%', sqlerrm;
end
$body$;

create or replace function nbsql_name(name text) returns text language sql immutable as $body$
    select string_agg(quote_ident(part), '.') from unnest(parse_ident(name)) as part
$body$;

-- ==== 3. From counts to probabilities

create or replace function nbsql_counts(model regclass) returns text language sql stable as $body$ select $sql$
-- The model: its counts, and a row for each setting and for each column's role.
select * from $sql$ || model || $sql$
$sql$ where nbsql_roles(model) is not null $body$;

create or replace function nbsql_classes_priors(model regclass) returns text language sql stable as $body$ select $sql$
with nbsql_counts as (
    $sql$ || nbsql_counts(model) || $sql$
),
nbsql_result as (
    -- A class: P(class) = (n + prior_alpha) / (all rows + prior_alpha × classes), unless priors are given.
    with classes as (select class_key, min(value) as class, sum(n) as n from nbsql_counts as counts where kind = 'class' group by class_key),
    numerators as (select classes.*, n + cast(0.0e0 as float8) as numerator from classes),
    fractions as (select numerators.*, sum(numerator) over () as denominator from numerators)
    select
        fractions.*, numerator / denominator as probability, case when numerator / denominator > 0 then ln(numerator / denominator) else -cast('infinity' as float8) end as log_probability,
        row_number() over (order by (class collate "C")) as class_number
    from fractions
)
select * from nbsql_result
$sql$ $body$;

create or replace function nbsql_category_likelihoods(model regclass) returns text language sql stable as $body$ select $sql$
with nbsql_counts as (
    $sql$ || nbsql_counts(model) || $sql$
),
nbsql_classes_priors as (
    $sql$ || nbsql_classes_priors(model) || $sql$
),
nbsql_result as (
    -- A feature's level in a class, for every pair: GROUP BY makes no row for a count of 0.
    --     P(level | class) = (n + alpha) / (the class's rows with a value + alpha × levels)
    with counts as (select * from nbsql_counts as counts where kind = 'category'),
    totals as (select feature, class_key, sum(n) as n from counts group by feature, class_key),
    levels as (
        select feature, value_key, min(value) as value, count(*) over (partition by feature) as levels
        from counts
        group by feature, value_key
    ),
    fractions as (
        select
            levels.*, priors.class_key, priors.class, coalesce(counts.n, 0) as n,
            coalesce(counts.n, 0) + (select n from nbsql_counts where kind = 'setting' and feature = 'alpha') as numerator,
            coalesce(totals.n, 0) + (select n from nbsql_counts where kind = 'setting' and feature = 'alpha') * levels.levels as denominator
        from levels
        cross join nbsql_classes_priors as priors
        left join totals on totals.feature = levels.feature and totals.class_key = priors.class_key
        left join counts
            on counts.feature = levels.feature and counts.value_key = levels.value_key and counts.class_key = priors.class_key
    ),
    -- With alpha 0, a class that never had a value gives 0 / 0. Its limit is even over the levels.
    probabilities as (select fractions.*, coalesce(numerator / nullif(denominator, 0), cast(1.0e0 as float8) / levels) as probability from fractions)
    select probabilities.*, case when probability > 0 then ln(probability) else -cast('infinity' as float8) end as log_probability from probabilities
)
select * from nbsql_result
$sql$ $body$;

create or replace function nbsql_category_weights(model regclass) returns text language sql stable as $body$ select $sql$
with nbsql_counts as (
    $sql$ || nbsql_counts(model) || $sql$
),
nbsql_category_matches as (
    -- A key that a new value may have, and the level that it stands for: its own, or a synonym.
    with levels as (
        select feature, value_key, min(value) as value, count(*) over (partition by feature) as levels
        from nbsql_counts as counts
        where kind = 'category'
        group by feature, value_key
    ),

    answers (yes, no) as (values ('true', 'false'), ('yes', 'no'), ('y', 'n'), ('t', 'f'), ('1', '0')),
    -- One pair of answers matches another. A third level, such as "unknown", may stand beside the two.
    flags as (
        select feature, own.yes as own_yes, own.no as own_no, other.yes as other_yes, other.no as other_no
        from answers as own
        join answers as other on other.yes <> own.yes and (false or 'true' in (own.yes, other.yes))
        join levels on levels <= 3 and value_key in (own.yes, own.no, other.yes, other.no)
        group by feature, own.yes, own.no, other.yes, other.no
        having count(*) = 2 and sum(case when value_key in (own.yes, own.no) then 1 else 0 end) = 2
    ),
    -- A time in UTC ends in +00 or +00:00.
    variants as (
        select levels.*, case when value_key like '%+00' then (value_key || ':00') else substr(value_key, 1, length(value_key) - 3) end as match_key
        from levels
        where true and (value_key like '%:__:__+00' or value_key like '%:__:__+00:00')
    )
    select feature, value_key as match_key, value_key, value, levels from levels
    union all select feature, other_yes, own_yes, null, 2 from flags
    union all select feature, other_no, own_no, null, 2 from flags
    union all
    -- A variant counts only if it is no level itself, and no other level's variant.
    select variants.feature, match_key, min(variants.value_key), null, min(variants.levels)
    from variants left join levels as taken on taken.feature = variants.feature and taken.value_key = match_key
    where taken.feature is null
    group by variants.feature, match_key having count(*) = 1
),
nbsql_category_likelihoods as (
    $sql$ || nbsql_category_likelihoods(model) || $sql$
)
-- What a key adds to a class's score: ln P(level | class), times the feature's weight.
select
    matches.feature, match_key, matches.value as spelling, matches.levels, likelihoods.value, class_key,
    1 * log_probability as log_likelihood, numerator, denominator
from nbsql_category_matches as matches
join nbsql_category_likelihoods as likelihoods
    on likelihoods.feature = matches.feature and likelihoods.value_key = matches.value_key
$sql$ $body$;

create or replace function nbsql_words_likelihoods(model regclass) returns text language sql stable as $body$ select $sql$
with nbsql_counts as (
    $sql$ || nbsql_counts(model) || $sql$
),
nbsql_words_vocabulary as (
    -- A term that a feature knows: one seen at least min_count times, or a count column.
    select feature, value_key, sum(n) as n, count(*) over (partition by feature) as terms
    from nbsql_counts as counts
    where kind = 'words' and value_key <> ''
    group by feature, value_key
),
nbsql_classes_priors as (
    $sql$ || nbsql_classes_priors(model) || $sql$
),
nbsql_result as (
    -- A term in a class, for every pair.
    --     multinomial   (n + alpha) / (the class's terms + alpha × vocabulary)
    --     bernoulli     (rows with the term + alpha) / (the class's rows with a text + 2 × alpha)
    --     complement    as multinomial, over all the other classes
    with counts as (select * from nbsql_counts as counts where kind = 'words'),
    totals as (
        select counts.feature, class_key, sum(counts.n) as n
        from counts
        join nbsql_words_vocabulary as vocabulary
            on vocabulary.feature = counts.feature and vocabulary.value_key = counts.value_key
        group by counts.feature, class_key
    ),
    features as (select feature, sum(n) as n from totals group by feature),
    pairs as (
        select
            vocabulary.feature,
            vocabulary.value_key,
            vocabulary.terms,
            priors.class_key,
            priors.class,
            coalesce(counts.n, 0) as n,
            coalesce(totals.n, 0) as class_total,
            vocabulary.n as term_total,
            features.n as feature_total
        from nbsql_words_vocabulary as vocabulary
        join features on features.feature = vocabulary.feature
        cross join nbsql_classes_priors as priors
        left join totals on totals.feature = vocabulary.feature and totals.class_key = priors.class_key
        left join counts
            on counts.feature = vocabulary.feature
            and counts.value_key = vocabulary.value_key
            and counts.class_key = priors.class_key
    ),
    fractions as (
        select
            feature, value_key, value_key as value, terms, class_key, class, n,
            n + (select n from nbsql_counts where kind = 'setting' and feature = 'alpha') as numerator,
            class_total + (select n from nbsql_counts where kind = 'setting' and feature = 'alpha') * terms as denominator
        from pairs
    ),
    probabilities as (
        select fractions.*, coalesce(numerator / nullif(denominator, 0), cast(1.0e0 as float8) / terms) as probability
        from fractions
    )
    select probabilities.*, case when probability > 0 then ln(probability) else -cast('infinity' as float8) end as log_probability from probabilities
)
select * from nbsql_result
$sql$ $body$;

-- ==== 4. The same for numbers, which get Gaussians where those fit, and else bins

create or replace function nbsql_histogram_judged(model regclass) returns text language sql stable as $body$ select $sql$
with nbsql_counts as (
    $sql$ || nbsql_counts(model) || $sql$
),
nbsql_histogram_cells as (
    -- A cell of a number in one class. Weights that average less than 1 still stand for as many rows,
    -- so `scale` brings them up to that.
    select
        feature,
        class_key,
        cast(value_key as bigint) as cell,
        tally,
        n,
        mean,
        m2,
        greatest(cast(1.0e0 as float8), sum(tally) over (partition by feature) / sum(n) over (partition by feature)) as scale
    from nbsql_counts as counts
    where kind = 'histogram'
),
nbsql_histogram_outliers as (
    -- A cell of a number in one class, and whether it is an outlier: further from the middle half of
    -- every class than five times the widest of those halves. That is 7.4 deviations of a Gaussian.
    with ranked as (
        select
            cells.*,
            sum(n) over (partition by feature, class_key order by cell) / sum(n) over (partition by feature, class_key) as up_to
        from nbsql_histogram_cells as cells
    ),
    quartiles as (
        select
            ranked.*,
            min(case when up_to > cast(0.250000001e0 as float8) then mean end) over (partition by feature, class_key) as lower_quartile,
            min(case when up_to > cast(0.749999999e0 as float8) then mean end) over (partition by feature, class_key) as upper_quartile
        from ranked
    ),
    fenced as (
        select
            quartiles.*,
            min(lower_quartile) over (partition by feature) as low,
            max(upper_quartile) over (partition by feature) as high,
            cast(5.001e0 as float8) * max(upper_quartile - lower_quartile) over (partition by feature) as reach
        from quartiles
    )
    select
        feature, class_key, cell, tally, n, mean, m2, scale,
        case when mean between low - reach and high + reach or false then 0 else 1 end as outlier
    from fenced
),
nbsql_histogram_centred as (
    -- A cell, and beside it the moments of its class, outliers aside: those of the cells, combined as in
    -- count/merge. Cells are added in order, so that an export has the same last digits each time.
    with anchored as (
        select
            cells.*,
            case when outlier = 0 then n end as usual_n,
            min(case when outlier = 0 then mean end) over (partition by feature, class_key order by cell rows between unbounded preceding and unbounded following) as anchor
        from nbsql_histogram_outliers as cells
    ),
    centred as (
        select
            anchored.*,
            sum(usual_n) over (partition by feature, class_key order by cell rows between unbounded preceding and unbounded following) as class_n,
            anchor + sum(usual_n * (mean - anchor)) over (partition by feature, class_key order by cell rows between unbounded preceding and unbounded following) / sum(usual_n) over (partition by feature, class_key order by cell rows between unbounded preceding and unbounded following) as centre
        from anchored
    )
    select
        centred.*,
        class_n * scale as class_rows,
        sum(case when outlier = 0 then m2 + n * (mean - centre) * (mean - centre) end) over (partition by feature, class_key order by cell rows between unbounded preceding and unbounded following) as class_m2
    from centred
),
nbsql_histogram_fit as (
    -- A cell, and how far its class's values are from their Gaussian there. The distance is Kolmogorov's:
    -- by how much the share of rows below a value differs from the Gaussian's, which is
    -- 1 / (1 + exp(−1.702 z)) to within 0.01. Outliers have none.
    with compared as (
        select
            cells.*,
            n / class_n as share,
            sum(usual_n) over (partition by feature, class_key order by cell) / class_n as up_to,
            -- One row is no sign of a constant: its class takes the whole column's variance.
            case
                when outlier = 1 or class_rows <= cast(1.5e0 as float8) then null
                when class_m2 > 0 then sqrt(class_m2 / class_n)
                else 0
            end as deviation
        from nbsql_histogram_centred as cells
    )
    select
        compared.*,
        share / 2 + abs(up_to - share / 2 - case
            when mean - centre >= 20 * deviation then 1
            when mean - centre <= -20 * deviation then 0
            else 1 / (1 + exp(cast(-1.702e0 as float8) * (mean - centre) / deviation))
        end) as distance
    from compared
),
nbsql_result as (
    -- A cell, and what its number gets. It keeps no Gaussians if some class is all but constant, or is
    -- further from its Gaussian than both 0.05 and chance allow. If it has only outliers, they get bins
    -- and the rest keeps its Gaussians.
    with worst as (
        select
            feature, class_key, cell, tally, n, mean, scale, outlier, class_n, class_rows, centre, class_m2,
            max(outlier) over (partition by feature) as has_outliers,
            min(deviation) over (partition by feature) as least_deviation,
            max(case when outlier = 0 then mean end) over (partition by feature) as highest,
            min(case when outlier = 0 then mean end) over (partition by feature) as lowest,
            max(case when distance > cast(0.05e0 as float8) then distance * sqrt(class_rows) else 0 end) over (partition by feature) as misfit
        from nbsql_histogram_fit as cells
    )
    select
        worst.*,
        -- Chance passes 1.63 less than once in a hundred.
        case
            when false then 1
            when least_deviation <= cast(0.0001e0 as float8) * (highest - lowest) or misfit > cast(1.63e0 as float8) then 0
            else 1
        end as keeps_gaussian
    from worst
)
select * from nbsql_result
$sql$ $body$;

create or replace function nbsql_gaussian_likelihoods(model regclass) returns text language sql stable as $body$ select $sql$
with nbsql_counts as (
    $sql$ || nbsql_counts(model) || $sql$
),
nbsql_histogram_judged as (
    $sql$ || nbsql_histogram_judged(model) || $sql$
),
nbsql_gaussian_moments as (
    -- The moments in one class of a number that gets Gaussians, and whether they tell its spread. In
    -- the textbook model even a single row does.
    select
        feature, class_key, sum(tally) as tally, min(class_n) as n, min(centre) as mean, min(class_m2) as m2,
        case when min(class_rows) > cast(1.5e0 as float8) or false then 1 else 0 end as has_spread
    from nbsql_histogram_judged as cells
    where keeps_gaussian = 1 and outlier = 0
    group by feature, class_key
),
nbsql_gaussian_columns as (
    -- A number's mean and variance over all classes, and the part of that variance within classes.
    with counts as (
        select feature, n, mean, m2, min(mean) over (partition by feature) as anchor
        from nbsql_gaussian_moments as moments
    ),
    centres as (
        select feature, min(anchor) + sum(n * (mean - anchor)) / sum(n) as centre
        from counts
        group by feature
    )
    select
        counts.feature,
        min(centre) as mean,
        sum(m2 + n * (mean - centre) * (mean - centre)) / sum(n) as variance,
        sum(m2) / sum(n) as variance_within
    from counts
    join centres on centres.feature = counts.feature
    group by counts.feature
),
nbsql_classes_priors as (
    $sql$ || nbsql_classes_priors(model) || $sql$
),
nbsql_result as (
    -- A number's Gaussian in a class. A class with too few values takes the whole column's.
    --     variance = m2 / (n − ddof) + var_smoothing × the column's variance
    -- A Gaussian needs some width, so where that is 0 it is 1e-9 of the column's variance. It stays 0
    -- only for a constant column, which gives no evidence. A variance so small that dividing by it
    -- could overflow counts as 0.
    with counts as materialized (select * from nbsql_gaussian_moments as moments),
    gaussians as (
        select
            pooled.feature,
            priors.class_key,
            priors.class,
            coalesce(counts.n, 0) as n,
            coalesce(counts.mean, pooled.mean) as mean,
            case
                when has_spread = 1 and counts.n > 0 then counts.m2 / (counts.n - 0)
                else pooled.variance
            end + cast(1e-09 as float8) * pooled.variance as variance,
            pooled.variance as column_variance
        from nbsql_gaussian_columns as pooled
        cross join nbsql_classes_priors as priors
        left join counts on counts.feature = pooled.feature and counts.class_key = priors.class_key
    )
    select
        feature,
        class_key,
        class,
        n,
        mean,
        case
            when column_variance < cast(1e-280 as float8) then 0
            when variance > cast(1e-290 as float8) then variance
            else cast(1e-09 as float8) * column_variance
        end as variance
    from gaussians
)
select * from nbsql_result
$sql$ $body$;

create or replace function nbsql_histogram_likelihoods(model regclass) returns text language sql stable as $body$ select $sql$
with nbsql_counts as (
    $sql$ || nbsql_counts(model) || $sql$
),
nbsql_histogram_judged as (
    $sql$ || nbsql_histogram_judged(model) || $sql$
),
nbsql_histogram_edges as (
    -- A cell of a binned number in one class, and whether the class is sharply parted from the others
    -- just below or above it: where its share of rows so far is most behind theirs, or most ahead.
    with shares as (
        select
            feature, class_key, cell, tally, n, mean, scale, outlier, keeps_gaussian,
            sum(n) over (partition by feature) as total,
            sum(n) over (partition by feature order by cell) as up_to,
            sum(n) over (partition by feature, cell) as in_cell,
            sum(n) over (partition by feature, class_key) as class_total,
            sum(n) over (partition by feature, class_key order by cell) as class_up_to
        from nbsql_histogram_judged as cells
        where keeps_gaussian = 0 or has_outliers = 1
    ),
    -- The gaps are in standard errors, as in the test of Kolmogorov and Smirnov. Rounding keeps a tie
    -- a tie, whatever order an engine adds weights in.
    gaps as (
        select
            shares.*,
            round(cast(1000000.0e0 as float8) * ((up_to - in_cell) / total - (class_up_to - n) / class_total) * per_error) as behind,
            round(cast(1000000.0e0 as float8) * (class_up_to / class_total - up_to / total) * per_error) as ahead
        from (
            select shares.*, case when class_total < cast(0.999999999999e0 as float8) * total then sqrt(scale * class_total / (1 - class_total / total)) else 0 end as per_error
            from shares
        ) as shares
    )
    select
        feature, class_key, cell, tally, n, mean, scale, outlier, keeps_gaussian, total, class_total,
        round(sum(n / class_total) over (partition by feature)) as classes,
        case when behind > cast(1200000.0e0 as float8) and row_number() over (partition by feature, class_key order by behind desc, cell) = 1 then behind end as gap_below,
        case when ahead > cast(1200000.0e0 as float8) and row_number() over (partition by feature, class_key order by ahead desc, cell) = 1 then ahead end as gap_above
    from gaps
),
nbsql_histogram_cuts as (
    -- A cell of a binned number, the cut just below it if a bin starts there, and its bin. There are
    --     2 × (rows / classes)^⅓ bins, from 4 to 64,
    -- with equal shares of the rows, and up to as many more cuts at the classes' sharpest edges. Half of
    -- a cell's share is that in an average class, so that a rare class gets bins too. A number that
    -- keeps its Gaussians is cut only to part them from its outliers.
    with cells as (
        select
            feature,
            cell,
            min(keeps_gaussian) as keeps_gaussian,
            min(keeps_gaussian) * (1 - min(outlier)) as is_gaussian,
            min(mean) as lowest,
            max(mean) as highest,
            sum(n / total + n / class_total / classes) / 2 as share,
            floor(2 * power(min(total * scale / classes), cast(0.3333333333333333e0 as float8)) + cast(0.5e0 as float8)) as wanted,
            max(gap_below) as gap_below,
            max(gap_above) as gap_above
        from nbsql_histogram_edges as edges
        group by feature, cell
    ),
    placed as (
        select
            feature,
            cell,
            keeps_gaussian,
            is_gaussian,
            lowest,
            lag(highest) over (partition by feature order by cell) as previous,
            case when wanted < 4 then 4 when wanted > 64 then 64 else wanted end as bins,
            count(*) over (partition by feature) as cells,
            sum(share) over (partition by feature order by cell) - share / 2 as middle,
            greatest(coalesce(gap_below, 0), coalesce(lag(gap_above) over (partition by feature order by cell), 0)) as gap
        from cells
    ),
    chosen as (
        select
            placed.*,
            case
                when previous is null or previous >= lowest then 0
                when keeps_gaussian = 1 then abs(is_gaussian - lag(is_gaussian) over (partition by feature order by cell))
                when cells <= bins then 1
                when floor(bins * middle + cast(1e-09 as float8)) > lag(floor(bins * middle + cast(1e-09 as float8))) over (partition by feature order by cell) then 1
                when gap > 0 and row_number() over (partition by feature order by gap desc, cell) <= bins then 1
                else 0
            end as starts
        from placed
    ),
    -- A cut is a round number near the middle between its two cells.
    stepped as (
        select
            chosen.*,
            sum(starts) over (partition by feature order by cell) + 1 as bin,
            floor(log10(case when starts = 1 then cast(0.61e0 as float8) * (lowest - previous) end)) as digits
        from chosen
    ),
    rounded as (select stepped.*, floor((previous + lowest) / 2 / power(cast(10.0e0 as float8), digits) + cast(0.501e0 as float8)) as steps from stepped)
    select
        feature,
        cell,
        bin,
        is_gaussian,
        case when digits < 0 then steps / power(cast(10.0e0 as float8), -digits) else steps * power(cast(10.0e0 as float8), digits) end as cut
    from rounded
),
nbsql_histogram_bins as (
    -- A bin of a number: the values above `low`, up to `high`.
    with bins as (
        select
            feature,
            bin,
            min(cell) as first_cell,
            max(cell) as last_cell,
            max(is_gaussian) as is_gaussian,
            max(cut) as low,
            lead(max(cut)) over (partition by feature order by bin) as high
        from nbsql_histogram_cuts as cuts
        group by feature, bin
    ),
    spelt as (select bins.*, case when abs(low) < cast(1000000000000000.0e0 as float8) and low = round(low) then cast(cast(low as bigint) as text) when abs(low) < cast(1e+100 as float8) then regexp_replace(cast(low as text), '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') end as low_text, case when abs(high) < cast(1000000000000000.0e0 as float8) and high = round(high) then cast(cast(high as bigint) as text) when abs(high) < cast(1e+100 as float8) then regexp_replace(cast(high as text), '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') end as high_text from bins)
    select
        feature,
        bin,
        first_cell,
        last_cell,
        is_gaussian,
        coalesce(low, cast(-1e+100 as float8)) as low,
        coalesce(high, cast(1e+100 as float8)) as high,
        coalesce('(' || low_text || ', ' || high_text || ']', '<= ' || high_text, '> ' || low_text, '(present)') as value
    from spelt
),
nbsql_classes_priors as (
    $sql$ || nbsql_classes_priors(model) || $sql$
),
nbsql_histogram_binned as (
    -- A bin of a number in one class, and its rows.
    select edges.feature, bin, class_key, sum(tally) as tally, sum(n) as n
    from nbsql_histogram_edges as edges
    join nbsql_histogram_bins as bins on bins.feature = edges.feature and cell between first_cell and last_cell
    group by edges.feature, bin, class_key
),
nbsql_result as (
    -- A bin of a number in a class, for every pair. It is smoothed as a level is, with alpha in rows.
    --     P(bin | class) = (n + alpha) / (the class's rows with a value + alpha × bins)
    with pairs as (
        select bins.*, priors.class_key, priors.class, coalesce(binned.n, 0) as n, coalesce(binned.tally, 0) as tally
        from nbsql_histogram_bins as bins
        cross join nbsql_classes_priors as priors
        left join nbsql_histogram_binned as binned
            on binned.feature = bins.feature and binned.bin = bins.bin and binned.class_key = priors.class_key
    ),
    smoothed as (
        select
            pairs.*,
            n + (select n from nbsql_counts where kind = 'setting' and feature = 'alpha') / greatest(cast(1.0e0 as float8), sum(tally) over (partition by feature) / sum(n) over (partition by feature)) as numerator
        from pairs
    ),
    fractions as (
        select
            smoothed.*,
            sum(numerator) over (partition by feature, class_key) as denominator,
            count(*) over (partition by feature, class_key) as bins
        from smoothed
    ),
    -- With alpha 0, a class that never had a value gives 0 / 0. Its limit is even over the bins.
    probabilities as (
        select fractions.*, coalesce(numerator / nullif(denominator, 0), cast(1.0e0 as float8) / bins) as probability
        from fractions
    )
    select probabilities.*, case when probability > 0 then ln(probability) else -cast('infinity' as float8) end as log_probability from probabilities
)
select * from nbsql_result
$sql$ $body$;

-- ==== 5. Scoring, which is a join and a sum

create or replace function nbsql_score_evidence(model regclass, source regclass) returns text language sql stable as $body$ select $sql$
with nbsql_read_rows as not materialized (select * from nbsql_numbered),
nbsql_classes_priors as (
    $sql$ || nbsql_classes_priors(model) || $sql$
),
nbsql_categories as not materialized (select nbsql_row, $sql$ || nbsql_cells(source, nbsql_roles(model), 'category') || $sql$ from nbsql_read_rows),
nbsql_counts as (
    $sql$ || nbsql_counts(model) || $sql$
),
nbsql_category_observations as (
    -- One feature of one new row, and the key of its value. A spelling that training had needs no normalising.
    select nbsql_row, feature, case when value_key is null then nbsql_key(value) else value_key end as match_key
    from nbsql_categories as observations
    left join (select distinct feature, value, value_key from nbsql_counts as counts where kind = 'category') as known using (feature, value)
),
nbsql_category_weights as (
    $sql$ || nbsql_category_weights(model) || $sql$
),
nbsql_category_evidence as (
    -- What one feature of one row says about one class. This join is all of prediction.
    -- A missing or unseen value joins nothing, and so says nothing.
    select nbsql_row, class_key, weights.feature, weights.value, log_likelihood, numerator, denominator, 1 as times
    from nbsql_category_observations as observations
    join nbsql_category_weights as weights
        on weights.feature = observations.feature and weights.match_key = observations.match_key
),
nbsql_numbers as not materialized (select nbsql_row, $sql$ || nbsql_cells(source, nbsql_roles(model), 'number') || $sql$ from nbsql_read_rows),
nbsql_histogram_likelihoods as (
    $sql$ || nbsql_histogram_likelihoods(model) || $sql$
),
nbsql_histogram_weights as (
    -- What a bin adds to a class's score: ln P(bin | class), times the feature's weight.
    select
        feature, bin, low, high, is_gaussian, value, class_key,
        1 * log_probability as log_likelihood, numerator, denominator
    from nbsql_histogram_likelihoods as likelihoods
),
nbsql_histogram_observations as (
    -- One number of one row, its bin if the number has bins, and whether Gaussians apply to it.
    with observations as (select * from nbsql_numbers as observations),
    bins as (select distinct feature, bin, low, high, is_gaussian from nbsql_histogram_weights as weights)
    select observations.*, bin, coalesce(is_gaussian, 1) as is_gaussian
    from observations
    left join bins on bins.feature = observations.feature and value > low and value <= high
),
nbsql_gaussian_likelihoods as (
    $sql$ || nbsql_gaussian_likelihoods(model) || $sql$
),
nbsql_gaussian_weights as (
    -- A Gaussian in the form that is cheapest to score, times the feature's weight.
    --     ln density(x) = log_norm − steepness × (x − mean)²
    select
        feature,
        class_key,
        mean,
        1 * -ln(2 * pi() * variance) / 2 as log_norm,
        1 / (2 * variance) as steepness
    from nbsql_gaussian_likelihoods as gaussians
    where variance > 0
),
nbsql_gaussian_evidence as (
    -- What one number of one row says about one class: the logarithm of its density there.
    with observations as (select * from nbsql_histogram_observations as observations where is_gaussian = 1)
    select
        nbsql_row, class_key, weights.feature, case when abs(value) < cast(1000000000000000.0e0 as float8) and value = round(value) then cast(cast(value as bigint) as text) when abs(value) < cast(1e+100 as float8) then regexp_replace(cast(value as text), '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') end as value,
        log_norm - steepness * (value - mean) * (value - mean) as log_likelihood,
        cast(null as double precision) as numerator, cast(null as double precision) as denominator, 1 as times
    from observations
    join nbsql_gaussian_weights as weights on weights.feature = observations.feature
    where value is not null
),
nbsql_histogram_evidence as (
    -- What one number of one row says about one class: by its Gaussians, by its bin, or by both.
    select * from nbsql_gaussian_evidence as evidence

    union all

    select nbsql_row, class_key, weights.feature, weights.value, log_likelihood, numerator, denominator, 1 as times
    from nbsql_histogram_observations as observations
    join nbsql_histogram_weights as weights on weights.feature = observations.feature and weights.bin = observations.bin
),
nbsql_texts as not materialized (select nbsql_row, $sql$ || nbsql_cells(source, nbsql_roles(model), 'text') || $sql$ from nbsql_read_rows),
nbsql_words_tokens as (
    -- A term of one text, once for each time that it is there: a word, a run of words, or a run of
    -- characters. Words are runs of letters, marks and digits, in any script and in lower case.
    with texts as (
        select nbsql_row, feature, nbsql_words((replace(replace(lower(replace(normalize(value, nfc), 'İ', 'i') collate "und-x-icu") collate "C", 'ς', 'σ'), 'ß', 'ss'))) as content
        from nbsql_texts as each_row
        where value is not null
        offset '0'
    ),
    terms as (select nbsql_row, feature, unnest(content) as term from texts)
    select * from terms where term <> ''
),
nbsql_words_terms as (
    select nbsql_row, feature, (term collate "C") as term, cast(1.0e0 as float8) as times
    from nbsql_words_tokens as tokens
),
nbsql_words_observations as (
    -- A term that a new row has. Bernoulli's model and a scorecard also have the empty term, for those that it lacks.
    select * from nbsql_words_terms as terms where times > 0
),
nbsql_words_likelihoods as (
    $sql$ || nbsql_words_likelihoods(model) || $sql$
),
nbsql_words_weights as (
    -- What each time that a term is there adds to a class's score, times the feature's weight.
    --     multinomial   ln p
    --     complement    −ln p: a term that the other classes seldom use speaks for this one
    --     bernoulli     ln p − ln(1 − p), and the empty term adds Σ ln(1 − p) as if all were absent,
    --                   so that absent terms count without being joined
    select
        feature,
        value_key as term,
        class_key,
        1 * log_probability as log_likelihood,
        numerator,
        denominator
    from nbsql_words_likelihoods as likelihoods
),
nbsql_words_evidence as (
    -- What one term of one row says about one class. An unknown term joins nothing.
    with observations as (
        select nbsql_row, feature, term, sum(times) as times
        from nbsql_words_observations as observations
        group by nbsql_row, feature, term
    )
    select
        nbsql_row, class_key, weights.feature,
        case when weights.term = '' then '(were every word absent)' else weights.term end as value,
        times * log_likelihood as log_likelihood, numerator, denominator, times
    from observations
    join nbsql_words_weights as weights
        on weights.feature = observations.feature and weights.term = observations.term
)
-- One term of one row's score for one class: its prior, or what a feature says.
select
    nbsql_row, priors.class_key, '(prior)' as feature, cast(null as text) as value,
    priors.log_probability as log_likelihood, priors.numerator, priors.denominator, cast(1.0e0 as float8) as times
from nbsql_read_rows as each_row
cross join nbsql_classes_priors as priors
union all
select * from nbsql_category_evidence as evidence
union all
select * from nbsql_histogram_evidence as evidence
union all
select * from nbsql_words_evidence as evidence
$sql$ $body$;

create or replace function nbsql_score_choice(model regclass, source regclass) returns text language sql stable as $body$ select $sql$
with nbsql_score_evidence as (
    $sql$ || nbsql_score_evidence(model, source) || $sql$
),
nbsql_score_scores as (
    -- Naive Bayes itself. A row's score for a class is ln P(class) + Σ ln P(value | class).
    select
        nbsql_row,
        class_key,
        sum(log_likelihood) as score,
        max(case when feature <> '(prior)' and log_likelihood <> 0 then 1 else 0 end) as has_evidence
    from nbsql_score_evidence as evidence
    group by nbsql_row, class_key
),
nbsql_classes_priors as (
    $sql$ || nbsql_classes_priors(model) || $sql$
),
nbsql_score_posterior as (
    -- P(class | row) = exp(score) / Σ exp(score). Taking off the best score first keeps exp in range.
    -- A row that every class rules out gets the priors.
    with scores as (
        select scores.*, class, class_number, priors.probability as prior, max(score) over (partition by nbsql_row) as best
        from nbsql_score_scores as scores
        join nbsql_classes_priors as priors on priors.class_key = scores.class_key
    ),
    shares as (
        select scores.*, case when best < cast(-1e+290 as float8) then prior else case when score - best > -700 then exp(score - best) else 0 end end as share
        from scores
    )
    select
        nbsql_row, class_key, class, class_number, score, has_evidence,
        case when best < cast(-1e+290 as float8) then 1 else 0 end as impossible,
        share / sum(share) over (partition by nbsql_row) as probability
    from shares
),
nbsql_score_utility as (
    -- What it is worth to predict a class for a row, by the decision rule.
    select
        posterior.*,
        probability as utility
    from nbsql_score_posterior as posterior
),
nbsql_result as (
    -- Whether a class is the row's prediction: the one of highest utility, and of several the first.
    -- A class's utility is its probability, unless the model has a threshold or costs.
    with contenders as (
        select
            utilities.*,
            case when utility >= max(utility) over (partition by nbsql_row) - cast(1e-11 as float8) then class_number end as contender
        from nbsql_score_utility as utilities
    )
    select contenders.*, case when class_number = min(contender) over (partition by nbsql_row) then 1 else 0 end as chosen
    from contenders
)
select * from nbsql_result
$sql$ $body$;

-- ==== 6. What to call

create or replace function nbsql_priors(model regclass) returns table (class text, n float8, probability float8, log_probability float8) language plpgsql stable set jit = off set enable_nestloop = off set work_mem = '64MB' as $body$
begin return query execute $sql$
with nbsql_classes_priors as (
    $sql$ || nbsql_classes_priors(model) || $sql$
)
select class, n, probability, log_probability from nbsql_classes_priors as priors
$sql$;
exception when raise_exception then raise exception '%', sqlerrm;
end $body$;

create or replace function nbsql_likelihoods(model regclass) returns table (feature text, value text, class text, n float8, probability float8, log_probability float8) language plpgsql stable set jit = off set enable_nestloop = off set work_mem = '64MB' as $body$
begin return query execute $sql$
with nbsql_category_likelihoods as (
    $sql$ || nbsql_category_likelihoods(model) || $sql$
),
nbsql_histogram_likelihoods as (
    $sql$ || nbsql_histogram_likelihoods(model) || $sql$
),
nbsql_words_likelihoods as (
    $sql$ || nbsql_words_likelihoods(model) || $sql$
)
select feature, value, class, n, probability, log_probability from nbsql_category_likelihoods as likelihoods
union all
select feature, value, class, n, probability, log_probability from nbsql_histogram_likelihoods as likelihoods
union all
select feature, value, class, n, probability, log_probability from nbsql_words_likelihoods as likelihoods
$sql$;
exception when raise_exception then raise exception '%', sqlerrm;
end $body$;

create or replace function nbsql_gaussians(model regclass) returns table (feature text, class text, n float8, mean float8, variance float8) language plpgsql stable set jit = off set enable_nestloop = off set work_mem = '64MB' as $body$
begin return query execute $sql$
with nbsql_gaussian_likelihoods as (
    $sql$ || nbsql_gaussian_likelihoods(model) || $sql$
)
select feature, class, n, mean, variance from nbsql_gaussian_likelihoods as gaussians
$sql$;
exception when raise_exception then raise exception '%', sqlerrm;
end $body$;

create or replace function nbsql_columns(model regclass) returns table (feature text, role text, reason text) language sql stable as $body$
    select * from jsonb_to_recordset(nbsql_roles(model)) as roles (feature text, role text, reason text)
$body$;

create or replace function nbsql_explain(model regclass, source regclass)
returns table ("row" bigint, class text, feature text, value text, log_likelihood float8) language plpgsql stable set jit = off set enable_nestloop = off set work_mem = '64MB' as $body$
begin return query execute 'with nbsql_numbered as materialized (select row_number() over () as nbsql_row, * from ' || source || ') select * from (' || $sql$
with nbsql_score_evidence as (
    $sql$ || nbsql_score_evidence(model, source) || $sql$
),
nbsql_classes_priors as (
    $sql$ || nbsql_classes_priors(model) || $sql$
)
select nbsql_row as "row", class, feature, value, log_likelihood
from nbsql_score_evidence as evidence join nbsql_classes_priors as priors using (class_key)
order by nbsql_row, class_number, feature <> '(prior)', feature, value
) as terms$sql$;
exception when raise_exception then raise exception '%', sqlerrm;
end $body$;

create or replace function nbsql_evaluate(model regclass, source regclass)
returns table (rows bigint, accuracy float8, baseline_accuracy float8, log_loss float8, roc_auc float8, macro_f1 float8) language plpgsql stable set jit = off set enable_nestloop = off set work_mem = '64MB' as $body$
begin return query execute 'with nbsql_numbered as materialized (select row_number() over () as nbsql_row, * from ' || source || ') select * from (' || $sql$
with nbsql_read_rows as not materialized (select * from nbsql_numbered),
nbsql_truths as (select nbsql_row, $sql$ || nbsql_cells(source, nbsql_roles(model), 'target') || $sql$ from nbsql_read_rows),
nbsql_counts as (
    $sql$ || nbsql_counts(model) || $sql$
),
nbsql_classes_matches as (select value_key as match_key, value_key from nbsql_counts as counts where kind = 'class'),
nbsql_classes_priors as (
    $sql$ || nbsql_classes_priors(model) || $sql$
),
nbsql_evaluate_labels as (
    -- A label as it is spelt in the rows, and the number of its class. Labels that the model never saw
    -- are numbered after its own. A missing label has no number.
    with spellings as (
        select value as nbsql_class, count(*) as tally
        from nbsql_truths as source
        group by value
    ),
    keyed as (
        select spellings.*, case when (btrim(cast(nbsql_class as text), e' \t\r\n  　') collate "C") not in ('NULL', 'Null', 'null', '\N', 'NaN', 'nan', 'NAN', '<NA>', '#N/A', '#n/a', '#DIV/0!', '#VALUE!', '#REF!', '#NAME?', '#NUM!', '#NULL!', '#SPILL!', '#CALC!', 'NA', 'na', 'N/A', 'n/a', 'N/a', '?') then nbsql_key(cast(nbsql_class as text)) end as label_key, normalize(btrim(cast(nbsql_class as text), e' \t\r\n  　'), nfc) as label
        from spellings
        offset '0'
    ),
    matched as (
        select keyed.*, class_number
        from keyed
        left join nbsql_classes_matches as matches on matches.match_key = label_key
        left join nbsql_classes_priors as priors on priors.class_key = matches.value_key
    )
    select
        nbsql_class,
        label,
        tally,
        case
            when label_key is null then null
            when class_number is not null then class_number
            else 5000 + dense_rank() over (
                partition by case when label_key is null then 0 else class_number end order by label_key
            )
        end as truth
    from matched
),
nbsql_score_choice as (
    $sql$ || nbsql_score_choice(model, source) || $sql$
),
nbsql_labelled as (
    -- A labelled row's probability of one class, with classes as numbers.
    select nbsql_row, truth, class_number, probability, chosen
    from nbsql_score_choice as choice
    join nbsql_truths as truths using (nbsql_row)
    join nbsql_evaluate_labels as labels on nbsql_class = truths.value
    where truth is not null and (
        select nbsql_fail(case when coalesce(min(truth), 5001) > 5000 then 'no label is a class of the model; these are such as ' || coalesce(min(label), 'null') end) from nbsql_evaluate_labels as labels
    ) is null
),
nbsql_evaluate_outcomes as (
    -- A labelled row, with the probability of its true class, and its prediction.
    select
        truth,
        max(chosen * class_number) as chosen,
        max(chosen * class_number) as likeliest,
        max(probability) as p_top,
        max(case when class_number = truth then probability else 0 end) as p_truth
    from nbsql_labelled as labelled
    group by nbsql_row, truth
),
nbsql_evaluate_confusion as (
    -- The rows of one true class that got one prediction (null if undecided), and their losses.
    --     log loss      = −ln P(true class)
    --     squared error = Σ (P(class) − [class is true])²
    select
        truth,
        chosen,
        count(*) as tally,
        cast(count(*) as double precision) as n,
        sum(-ln(case when p_truth > cast(2.220446049250313e-16 as float8) then p_truth else cast(2.220446049250313e-16 as float8) end)) as log_loss,
        sum(
            0
            - case when p_truth > cast(1e-100 as float8) then p_truth * p_truth else 0 end + (1 - p_truth) * (1 - p_truth)
        ) as squared_error,
        sum(p_top) as expected_right,
        sum(case when likeliest = truth then 1 else 0 end) as found_right
    from nbsql_evaluate_outcomes as outcomes
    group by truth, chosen
),
nbsql_evaluate_classes as (
    -- A class's figures, over the rows that were decided.
    --     precision = right / predicted     recall = right / support     F1 = 2 × right / (predicted + support)
    with sides as (
        select truth as class, case when chosen = truth then n else 0 end as hits, n as support, 0 as predicted
        from nbsql_evaluate_confusion as confusion
        where chosen is not null

        union all

        select chosen, 0, 0, n from nbsql_evaluate_confusion as confusion where chosen is not null
    )
    select
        class,
        sum(hits) / nullif(sum(predicted), 0) as class_precision,
        sum(hits) / nullif(sum(support), 0) as recall,
        2 * sum(hits) / sum(predicted + support) as f1,
        sum(support) as support
    from sides
    group by class
),
nbsql_ranked as (
    -- The probabilities that ROC AUC is of. Of two classes, those of the one that says yes, or else of the rarer.
    select truth, 0 as likeliest, class_number as feature, probability as value
    from nbsql_labelled as labelled
    where class_number in (
        select class_number from (
            select class_number, count(*) over () as classes, row_number() over (order by class_key not in ('+1', '1', 'pos', 'positive', 't', 'true', 'y', 'yes'), n, class_number desc) as place
            from nbsql_classes_priors as priors
        ) as priors
        where classes > 2 or place = 1
    )
),
nbsql_evaluate_histogram as (
    -- The rows that share a bin of one class's probability: how many they are, how many are of that class
    -- (hits), and how many the model expects to be. Class 0 stands for each row's likeliest class.
    -- A bin is 1/steps of log-odds wide: so narrow, by default, that it only joins ties that rounding parted.
    -- Each segment, if the rows have any, numbers its classes after the one before.
    with probabilities as (select * from nbsql_ranked as observations)
    select
        feature as class,
        min(value) as lowest,
        max(value) as highest,
        cast(count(*) as double precision) as n,
        sum(case when truth = case when feature = 0 then likeliest else feature end then cast(1.0e0 as float8) else 0 end) as hits,
        sum(value) as expected
    from probabilities
    group by feature, floor((ln((value + cast(1e-300 as float8)) / (1 - value + cast(1e-300 as float8))) + cast(5e-10 as float8)) * cast(1000000000.0e0 as float8))
),
nbsql_evaluate_curve as (
    -- A bin of the histogram as a cut-off: the rows and hits at or above it, and in all.
    select
        histogram.*,
        sum(n) over downwards as n_above,
        sum(hits) over downwards as hits_above,
        all_n,
        all_hits
    from nbsql_evaluate_histogram as histogram
    join (
        select class, sum(n) as all_n, sum(hits) as all_hits
        from nbsql_evaluate_histogram as histogram
        group by class
    ) as totals on totals.class = histogram.class
    window downwards as (partition by histogram.class order by lowest desc rows unbounded preceding)
),
nbsql_evaluate_ranking as (
    -- How well a class's probability ranks its own rows above the rest.
    --     ROC AUC           = the share of (hit, miss) pairs with the hit on top, a tie counting half
    --     average precision = the mean, over the hits, of the precision at their cut-off
    -- Where unequal probabilities share a bin, a hit's cut-off is on average halfway down it.
    select
        class,
        sum((n - hits) * (hits_above - hits / 2)) / nullif(all_hits * (all_n - all_hits), 0) as roc_auc,
        sum(hits * case
            when highest <= lowest * cast(1.00000001e0 as float8) then hits_above / n_above
            else (hits_above - (hits - 1) / 2) / (n_above - (n - 1) / 2)
        end) / nullif(all_hits, 0) as average_precision
    from nbsql_evaluate_curve as curve
    where class <> 0
    group by class, all_n, all_hits
),
nbsql_evaluate_summary as (
    -- The figures for all the rows. Those of predictions are over the decided rows, and those of
    -- probabilities over every row. With two classes the Brier score is halved, which makes it one class's.
    with overall as (
        select
            sum(n) as n,
            sum(case when chosen is not null then n else 0 end) as decided,
            sum(case when chosen = truth then n else 0 end) as hits,
            sum(log_loss) / sum(n) as log_loss,
            sum(squared_error) / sum(n) as brier_score,
            sum(expected_right) / sum(n) as expected_accuracy,
            sum(found_right) / sum(n) as found_accuracy
        from nbsql_evaluate_confusion as confusion
    ),
    -- The baseline gives every row each label's share of these rows.
    by_label as (
        select sum(n * ln(all_n / n) / all_n) as baseline_log_loss
        from (
            select sum(n) as n, sum(sum(n)) over () as all_n
            from nbsql_evaluate_confusion as confusion
            group by truth
        ) as labels
    ),
    by_class as (select max(support) as majority, avg(f1) as macro_f1 from nbsql_evaluate_classes as classes),
    by_rank as (
        select avg(roc_auc) as roc_auc, avg(average_precision) as average_precision
        from nbsql_evaluate_ranking as ranking
    )
    select
        n,
        decided / n as coverage,
        hits / nullif(decided, 0) as accuracy,
        majority / nullif(decided, 0) as baseline_accuracy,
        macro_f1,
        log_loss,
        baseline_log_loss,
        brier_score,
        roc_auc,
        average_precision,
        expected_accuracy,
        found_accuracy
    from overall
    cross join by_label
    cross join by_class
    cross join by_rank
)
select cast(n as bigint) as "rows", accuracy, baseline_accuracy, log_loss, roc_auc, macro_f1 from nbsql_evaluate_summary as summary
) as figures$sql$;
exception when raise_exception then raise exception '%', sqlerrm;
end $body$;

create or replace function nbsql_entries(model regclass)
returns table (feature text, item text, low float8, high float8, entry integer, constants float8[], steepnesses float8[], means float8[])
language plpgsql stable parallel safe set jit = off set enable_nestloop = off set work_mem = '64MB' as $body$
begin return query execute $sql$
with nbsql_category_weights as (
    $sql$ || nbsql_category_weights(model) || $sql$
),
nbsql_words_likelihoods as (
    $sql$ || nbsql_words_likelihoods(model) || $sql$
),
nbsql_words_weights as (
    -- What each time that a term is there adds to a class's score, times the feature's weight.
    --     multinomial   ln p
    --     complement    −ln p: a term that the other classes seldom use speaks for this one
    --     bernoulli     ln p − ln(1 − p), and the empty term adds Σ ln(1 − p) as if all were absent,
    --                   so that absent terms count without being joined
    select
        feature,
        value_key as term,
        class_key,
        1 * log_probability as log_likelihood,
        numerator,
        denominator
    from nbsql_words_likelihoods as likelihoods
),
nbsql_histogram_likelihoods as (
    $sql$ || nbsql_histogram_likelihoods(model) || $sql$
),
nbsql_histogram_weights as (
    -- What a bin adds to a class's score: ln P(bin | class), times the feature's weight.
    select
        feature, bin, low, high, is_gaussian, value, class_key,
        1 * log_probability as log_likelihood, numerator, denominator
    from nbsql_histogram_likelihoods as likelihoods
),
nbsql_gaussian_likelihoods as (
    $sql$ || nbsql_gaussian_likelihoods(model) || $sql$
),
nbsql_gaussian_weights as (
    -- A Gaussian in the form that is cheapest to score, times the feature's weight.
    --     ln density(x) = log_norm − steepness × (x − mean)²
    select
        feature,
        class_key,
        mean,
        1 * -ln(2 * pi() * variance) / 2 as log_norm,
        1 / (2 * variance) as steepness
    from nbsql_gaussian_likelihoods as gaussians
    where variance > 0
),
nbsql_classes_priors as (
    $sql$ || nbsql_classes_priors(model) || $sql$
),
nbsql_result as (
    -- The weights as arrays, by entry and class. An entry is a level, a word or a number's bin, and adds
    --     constant − steepness × (x − mean)²
    with weights as (
        select feature, match_key as item, cast(null as double precision) as low, cast(null as double precision) as high, class_key, log_likelihood as constant, cast(0.0e0 as float8) as steepness, cast(0.0e0 as float8) as mean
        from nbsql_category_weights as weights
        union all
        select feature, term, null, null, class_key, log_likelihood, 0, 0 from nbsql_words_weights as weights
        union all
        select
            coalesce(bins.feature, bells.feature), '', coalesce(low, cast(-1e+100 as float8)), coalesce(high, cast(1e+100 as float8)), coalesce(bins.class_key, bells.class_key),
            coalesce(log_likelihood, 0) + coalesce(log_norm, 0), coalesce(steepness, 0), coalesce(mean, 0)
        from nbsql_histogram_weights as bins
        full join nbsql_gaussian_weights as bells on bells.feature = bins.feature and bells.class_key = bins.class_key and is_gaussian = 1
    )
    select
        feature, item, low, high, cast(row_number() over (order by feature, item, high desc) as integer) as entry,
        array_agg(constant order by class_number) as constants,
        array_agg(steepness order by class_number) as steepnesses,
        array_agg(weights.mean order by class_number) as means
    from weights join nbsql_classes_priors as priors using (class_key)
    group by feature, item, low, high
)
select * from nbsql_result
$sql$; end $body$;

-- The classes and the columns that a view of scores is written for.
create or replace function nbsql_shape(model regclass) returns text language sql stable parallel safe as $body$
    select md5(array(select class from nbsql_priors(model) order by class collate "C")::text
        || array(select (feature, role) from nbsql_columns(model) where role <> 'ignored')::text)
$body$;

-- The sum and the posterior of part 5, with a column for each class and no join. So the view scores a
-- row at a time, and a query of one row reads no others. It follows the table and the model.
create or replace procedure nbsql_predict(model regclass, source regclass, scores text) language plpgsql as $body$
declare
    classes text[] := array(select class from nbsql_priors(model) order by class collate "C");
    mark constant text := 'Scores, by nbsql_predict';
    lookups text; cells text; entries text; sums text; shares text; results text; clash text;
    label text := (select type from jsonb_to_recordset(nbsql_roles(model)) as roles (role text, type text) where role = 'target');
begin
    select min(name) into clash from (
        select name from nbsql_types(source) where name = any (array['prediction', 'probability'] || array(select 'p_' || unnest(classes)))
        union all select 'p_' || class from unnest(classes) as class where octet_length(class) > 61
    ) as names;
    if clash is not null then raise exception 'nbsql: a result cannot be called %: that name is taken, or too long', clash; end if;
    if to_regclass(scores) is not null and obj_description(to_regclass(scores), 'pg_class') is distinct from mark then
        raise exception 'nbsql: % is there already, and is no view of scores', scores;
    end if;

    with features as (select feature, role, row_number() over () as i from nbsql_columns(model) where role in ('category', 'number', 'text')),
    terms as (
        select c, string_agg(format(case role
            when 'category' then 'coalesce(nbsql_constants[e%1$s][%2$s], 0)'
            when 'number' then 'coalesce(nbsql_constants[e%1$s][%2$s] - nbsql_steepnesses[e%1$s][%2$s] * (x%1$s - nbsql_means[e%1$s][%2$s]) * (x%1$s - nbsql_means[e%1$s][%2$s]), 0)'
            else '(select coalesce(sum(nbsql_constants[e][%2$s]), 0) from unnest(e%1$s) as e)'
        end, i, c), ' + ') as total
        from features cross join generate_subscripts(classes, 1) as c
        group by c
    )
    select
        string_agg(format(case role
            when 'number' then 'array_agg(-high order by entry) filter (where feature = %2$L) as nbsql_ends%1$s, min(entry) filter (where feature = %2$L) as nbsql_first%1$s'
            else 'jsonb_object_agg(item, entry) filter (where feature = %2$L) as nbsql_items%1$s'
        end, i, feature), ', '),
        string_agg(format('%s as x%s', nbsql_cell(source, feature, role), i), ', '),
        string_agg(format(case role
            when 'category' then 'coalesce(nbsql_items%1$s -> lower(x%1$s), nbsql_items%1$s -> nbsql_key(x%1$s))::integer as e%1$s'
            when 'number' then 'nbsql_first%1$s - 1 + width_bucket(-x%1$s, nbsql_ends%1$s) as e%1$s, x%1$s'
            else $sql$array(select (nbsql_items%1$s -> word)::integer from unnest(nbsql_words((replace(replace(lower(replace(normalize(x%1$s, nfc), 'İ', 'i') collate "und-x-icu") collate "C", 'ς', 'σ'), 'ß', 'ss')))) as word) as e%1$s$sql$
        end, i), ', '),
        (select string_agg(format('nbsql_priors[%1$s] + %2$s as s%1$s', c, total), ', ') from terms)
    into lookups, cells, entries, sums
    from features;

    select
        string_agg(format($sql$case when best < cast(-1e+290 as float8) then exp(nbsql_priors[%1$s]) else case when s%1$s - best > -700 then exp(s%1$s - best) else 0 end end as w%1$s$sql$, c), ', '),
        format('cast(case %s end as %s) as prediction, highest / total as probability, %s',
            string_agg(format('when w%s >= highest - cast(1e-11 as float8) then %L', c, classes[c]), ' ' order by c),
            case when label in ('int2', 'int4', 'int8', 'bool', 'numeric', 'float4', 'float8') then label else 'text' end,
            string_agg(format('w%s / total as %I', c, 'p_' || classes[c]), ', ' order by c))
    into shares, results
    from generate_subscripts(classes, 1) as c;

    execute format('drop view if exists %s', nbsql_name(scores));
    execute format($sql$
        create view %1$s as
        with nbsql_lookups as materialized (
            select
                array(select log_probability from nbsql_priors(%2$L::regclass) order by class collate "C") as nbsql_priors,
                array_agg(constants order by entry) as nbsql_constants,
                array_agg(steepnesses order by entry) as nbsql_steepnesses,
                array_agg(means order by entry) as nbsql_means,
                %4$s,
                -- JSON cannot be hashed, which keeps the planner from caching results by all these arrays.
                cast('0' as json) as nbsql_unhashable
            from nbsql_entries(%2$L::regclass)
            having (select nbsql_fail(case when nbsql_shape(%2$L::regclass) <> %5$L then 'the model has other classes or columns now; call nbsql_predict again' end)) is null
        )
        select nbsql_row.*, nbsql_results.*
        from %3$s as nbsql_row cross join nbsql_lookups cross join lateral (
            select %10$s from (select *, %11$s from (
                select %9$s from (select *, greatest(%12$s) as best from (
                    select %8$s from (select %7$s from (select %6$s, nbsql_unhashable offset 0) as cells offset 0) as entries
                offset 0) as sums offset 0) as sums
            offset 0) as shares) as shares
        ) as nbsql_results$sql$,
        nbsql_name(scores), model, source, lookups, nbsql_shape(model), cells, entries, sums, shares, results,
        (select format('%s as total, greatest(%s) as highest', string_agg('w' || c, ' + '), string_agg('w' || c, ', ')) from generate_subscripts(classes, 1) as c),
        (select string_agg('s' || c, ', ') from generate_subscripts(classes, 1) as c));
    execute format('comment on view %s is %L', nbsql_name(scores), mark);
end
$body$;
