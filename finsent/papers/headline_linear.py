"""`paper-lr-counts` and `paper-lr-tfidf`."""

from collections import Counter

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV

from finsent.models import weights
from finsent.models.linear import Lexicon
from finsent.papers.headline_text import content_words, stems
from finsent.tasks.labels import to_indices
from finsent.training.run import Run, Trained

_STRENGTHS = (0.01, 0.05, 0.1, 0.26, 0.5, 1, 2, 5, 10)


def train(run: Run) -> Trained:
    tokenised = [content_words(text) for text in run.rows.train["text"]]
    kind = TfidfVectorizer if run.model.endswith("tfidf") else CountVectorizer
    vectoriser = kind(analyzer=stems, min_df=5)
    run.progress.step("Searching for C by five-fold cross-validation", 0.2)
    search = GridSearchCV(LogisticRegression(max_iter=1000), {"C": _STRENGTHS}, cv=5)
    search.fit(vectoriser.fit_transform(tokenised), to_indices(run.rows.train["label"], run.labels))
    model = search.best_estimator_
    run.used |= {"C": model.C, "cross_validated_accuracy": round(search.best_score_, 4)}
    common = [word for word, _ in Counter(w for row in tokenised for w in row).most_common()]
    pairs = zip(common, stems(common), strict=True)
    known = {word: stem for word, stem in pairs if stem in vectoriser.vocabulary_}
    Lexicon(features=list(vectoriser.get_feature_names_out()), stems=known).write(run.folder)
    arrays = {"weights": model.coef_.T, "bias": model.intercept_}
    arrays |= {"idf": vectoriser.idf_} if kind is TfidfVectorizer else {}
    weights.write(run.folder, {name: array.astype(np.float32) for name, array in arrays.items()})
    return Trained("paper-linear", model.coef_.size + model.intercept_.size)
