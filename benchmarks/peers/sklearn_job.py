"""Classifies titles as a plain scikit-learn script would: TF-IDF of words and characters, and a linear SVM."""

import sys

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

source, examples, target = sys.argv[1:]
known, new = (pd.read_csv(path, dtype=str, keep_default_na=False) for path in (examples, source))
features = make_union(TfidfVectorizer(), TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5)))
new["category"] = make_pipeline(features, LinearSVC()).fit(known["title"], known["category"]).predict(new["title"])
new.to_csv(target, index=False)
