"""Files and frames in; files and pages out."""
