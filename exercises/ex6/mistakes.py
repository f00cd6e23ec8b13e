"""Known mistakes in ex6, as edits to the reference."""

from grader.course.authoring import Mistake

SQUARED_DISTANCE = "np.sum((x1 - x2) ** 2)"
DENOMINATOR = "/ (2 * sigma**2)"
# Each entry is a mistake id, the advice, and the replacement for SQUARED_DISTANCE or DENOMINATOR.
DISTANCE_REPLACEMENTS = [
    ("distance-not-squared", "The exponent has the distance, but needs its square.", f"np.sqrt({SQUARED_DISTANCE})"),
    ("distance-squared-twice", "The sum of squares is squared again. It is d^2 already.", f"{SQUARED_DISTANCE} ** 2"),
    ("sum-then-square", "The differences are summed and then squared. Square each first.", "np.sum(x1 - x2) ** 2"),
    ("differences-not-squared", "The differences are summed without being squared.", "np.sum(x1 - x2)"),
    ("wrong-norm", "The absolute differences are summed, not their squares.", "np.sum(abs(x1 - x2))"),
    ("wrong-norm", "The absolute differences are summed and then squared. Square each first.",
     "np.sum(abs(x1 - x2)) ** 2"),
    ("mean-for-sum", "The squared differences are averaged. d^2 is their sum.", "np.mean((x1 - x2) ** 2)"),
    ("sum-for-difference", "x1 and x2 are added. A distance comes from their difference.", "np.sum((x1 + x2) ** 2)"),
    ("squares-subtracted", "The entries are squared and then subtracted. Subtract first.", "np.sum(x1**2 - x2**2)"),
    ("missing-brackets", "Only x2 is squared. The difference needs parentheses around it.", "np.sum(x1 - x2**2)"),
    ("dot-product", "The exponent has the dot product of x1 and x2, not their squared distance.", "x1 @ x2"),
    ("first-feature-only", "Only the first feature counts. Sum over all of them.", "(x1[0] - x2[0]) ** 2"),
    ("last-feature-only", "Only the last feature counts. Does a loop overwrite its total?", "(x1[-1] - x2[-1]) ** 2"),
    ("feature-skipped", "The first feature is left out. These vectors have no intercept entry.",
     "np.sum((x1 - x2)[1:] ** 2)"),
    ("feature-skipped", "The last feature is left out. Check where the range ends.", "np.sum((x1 - x2)[:-1] ** 2)"),
    ("not-summed", "There is a value for each feature. Sum the squared differences inside the exponential.",
     "(x1 - x2) ** 2"),
]  # fmt: skip
DENOMINATOR_REPLACEMENTS = [
    ("sigma-not-squared", "The denominator has sigma where it needs sigma squared.", "/ (2 * sigma)"),
    ("missing-two", "The denominator lacks its factor of 2.", "/ sigma**2"),
    ("two-squared", "The 2 in the denominator is squared along with sigma. Square only sigma.", "/ (2 * sigma) ** 2"),
    ("missing-brackets", "The exponent is multiplied by sigma squared. Put the whole denominator in parentheses.",
     "/ 2 * sigma**2"),
    ("missing-brackets", "sigma cancels out: the exponent is divided by it and then multiplied, or never uses it.",
     "/ 2"),
    ("two-on-top", "The exponent is multiplied by 2. The 2 belongs in the denominator.", "* 2 / sigma**2"),
    ("sigma-doubled", "sigma is doubled where it should be squared: the power operator is `**`.", "/ (4 * sigma)"),
    ("sigma-fixed", "The results are those for sigma = 2. Use the argument.", "/ 8"),
]  # fmt: skip

SEARCH_ADVICE = "The function must search for the best pair on the data that it is given, which differs on each call."
TRAINING_ERROR_ADVICE = (
    "This pair does best on the same examples that the model was trained on, which rewards overfitting. "
    "Train on X and y, and score on Xval and yval."
)
SWAPPED_PAIR_ADVICE = (
    "This is the best pair with its values swapped. Check the order of C and sigma in the call to svmTrain, in any "
    "table of errors, and in the return statement."
)
KEEP_LAST_TIE = {"error < lowest_error": "error <= lowest_error"}
# Each entry is a mistake id, the advice and the edits.
SEARCH_EDITS = [
    ("training-error", TRAINING_ERROR_ADVICE, {"Xval) != yval": "X) != y"}),
    ("training-error", TRAINING_ERROR_ADVICE, {"svmTrain(X, y": "svmTrain(Xval, yval"}),
    ("pair-swapped", SWAPPED_PAIR_ADVICE, {"error, (C, sigma)": "error, (sigma, C)"}),
    ("pair-swapped", SWAPPED_PAIR_ADVICE, {"C, gaussianKernel, args=(sigma,)": "sigma, gaussianKernel, args=(C,)"}),
    (
        "equal-values-only",
        "Only pairs in which C equals sigma are tried. Try every C with every sigma.",
        {"for sigma in grid": "for sigma in [C]"},
    ),
    (
        "worst-pair",
        "This is the pair with the most errors. Keep the lowest error or the highest accuracy, and do not mix the two.",
        {"!= yval": "== yval"},
    ),
]

VOCABULARY_LOOKUP = "[vocabList.index(word) for word in words if word in vocabList]"
RETURN_STATEMENT = "return word_indices"

MISTAKES = {
    "gaussianKernel": [
        Mistake(
            "exponent-sign",
            "The exponent lacks its minus sign, so the value grows with distance.",
            {"(-squared": "(squared"},
        ),
        Mistake("no-exponential", "This is the exponent alone. Apply the exponential function to it.", {"np.exp": ""}),
        Mistake(
            "minus-outside", "The minus sign is outside the exponential. It belongs inside.", {"np.exp(-": "-np.exp("}
        ),
        Mistake(
            "division-outside",
            "The division happens after the exponential. It belongs in the exponent: check the parentheses.",
            {f"-squared_distance {DENOMINATOR})": f"-squared_distance) {DENOMINATOR}"},
        ),
        Mistake(
            "sum-outside",
            "An exponential is taken for each feature and these are summed. The sum belongs in the exponent.",
            {SQUARED_DISTANCE: "(x1 - x2) ** 2", "return sim": "return sim.sum()"},
        ),
        Mistake(
            "density-constant",
            "This is the normal density. The kernel has no constant factor: equal examples give 1.",
            {"return sim": "return sim / (sigma * np.sqrt(2 * np.pi))"},
        ),
        *(
            Mistake(mistake_id, advice, {SQUARED_DISTANCE: replacement})
            for mistake_id, advice, replacement in DISTANCE_REPLACEMENTS
        ),
        *(
            Mistake(mistake_id, advice, {DENOMINATOR: replacement})
            for mistake_id, advice, replacement in DENOMINATOR_REPLACEMENTS
        ),
    ],
    "dataset3Params": [
        Mistake(
            "starter-values",
            f"It always returns the starter code's C = 1 and sigma = 0.3. {SEARCH_ADVICE}",
            "return 1, 0.3",
            unwritten=True,
        ),
        *(
            Mistake("constant-answer", f"It always returns this one pair. {SEARCH_ADVICE}", f"return {C}, 0.1")
            for C in (0.3, 1, 3)
        ),
        Mistake(
            "last-pair",
            "It always returns the last pair tried. Keep the best pair in variables that the loops do not use, and "
            "update the lowest error along with it.",
            "return 30, 30",
        ),
        Mistake(
            "first-pair",
            "It always returns the first pair. Either no later pair replaces it (check the comparison, the starting "
            "error and the return statement), or every model is the same (check the arguments of svmTrain).",
            "return 0.01, 0.01",
        ),
        *(Mistake(mistake_id, advice, edits) for mistake_id, advice, edits in SEARCH_EDITS),
        *(Mistake(mistake_id, advice, edits | KEEP_LAST_TIE) for mistake_id, advice, edits in SEARCH_EDITS),
        Mistake(
            "positions-returned",
            "These are the indices of the best C and sigma in the list. Return the values at those indices.",
            {"return best_pair": "return [grid.index(value) for value in best_pair]"},
        ),
        Mistake(
            "last-c",
            "sigma is the best one, but C is always the last one tried. Save both when the error improves.",
            {"return best_pair": "return C, best_pair[1]"},
        ),
        Mistake(
            "last-sigma",
            "C is the best one, but sigma is always the last one tried. Save both when the error improves.",
            {"return best_pair": "return best_pair[0], sigma"},
        ),
        Mistake(
            "lowest-reset",
            "Only the last C counts. Is the lowest error reset in the outer loop, or a block indented too little?",
            {"for C in grid": "for C in grid[-1:]"},
        ),
        Mistake(
            "c-not-searched",
            "C stays at 1, and only sigma is searched. Try every C with every sigma.",
            {"for C in grid": "for C in [1]"},
        ),
        Mistake(
            "sigma-not-searched",
            "sigma stays at 0.3, and only C is searched. Try every C with every sigma.",
            {"for sigma in grid": "for sigma in [0.3]"},
        ),
    ],
    "processEmail": [
        Mistake(
            "indices-from-one",
            "Every index is 1 too high. The first word of the vocabulary is at index 0.",
            {".index(word)": ".index(word) + 1"},
        ),
        Mistake(
            "first-word-missed",
            "The word at index 0 is dropped. Does a range start at 1, or a condition treat 0 as 'not found'?",
            {"if word in vocabList": "if word in vocabList[1:]"},
        ),
        Mistake(
            "last-word-missed",
            "The last word of the vocabulary is never found. Check where the range ends.",
            {"if word in vocabList": "if word in vocabList[:-1]"},
        ),
        Mistake(
            "repeats-dropped",
            "A word that occurs again is listed only once. List it each time.",
            {RETURN_STATEMENT: "return list(dict.fromkeys(word_indices))"},
        ),
        Mistake(
            "vocabulary-order",
            "Each word is listed once, in the vocabulary's order. Iterate over the email's words, and keep duplicates.",
            {RETURN_STATEMENT: "return sorted(set(word_indices))"},
        ),
        Mistake(
            "vocabulary-order",
            "The indices are sorted. Keep the order of the email.",
            {RETURN_STATEMENT: "return sorted(word_indices)"},
        ),
        Mistake(
            "repeats-dropped",
            "The indices pass through a set, which loses the duplicates and the order. Keep them in a list.",
            {RETURN_STATEMENT: "return list(set(word_indices))"},
        ),
        *(
            Mistake(
                "unknown-word-kept",
                f"A word that is not in the vocabulary is listed as {index}. Add nothing for it.",
                {VOCABULARY_LOOKUP: f"[vocabList.index(word) if word in vocabList else {index} for word in words]"},
            )
            for index in (-1, 0, 1898, 1899)
        ),
        Mistake(
            "unknown-word-raises",
            "A word that is not in the vocabulary has no index. Test for that first, and skip it.",
            {" if word in vocabList": ""},
        ),
        Mistake(
            "unknown-word-raises",
            "A word that is not in the vocabulary has no entry. Test for that first, and skip it.",
            {VOCABULARY_LOOKUP: "list(map({word: i for i, word in enumerate(vocabList)}.__getitem__, words))"},
        ),
        Mistake(
            "stops-at-unknown-word",
            "The list ends at the first word that is not in the vocabulary. Skip that word, and continue.",
            {"in words if": "in words[: [stem in vocabList for stem in [*words, '']].index(False)] if"},
        ),
        Mistake(
            "position-in-email",
            "These are the words' indices in the email. Return their indices in the vocabulary.",
            {VOCABULARY_LOOKUP: "[i for i, word in enumerate(words) if word in vocabList]"},
        ),
        *(
            Mistake(
                "substring-match",
                "A word also matches when it is only part of another: `in` between two strings looks for a substring. "
                "Compare whole words.",
                {VOCABULARY_LOOKUP: f"[i for word in words for i, entry in enumerate(vocabList) if {condition}]"},
            )
            for condition in ("word in entry", "entry in word")
        ),
        Mistake(
            "not-stemmed",
            "The words are looked up as they were written, but the vocabulary holds stems. Look up the stemmed word.",
            {"stemmer.stem(word)": "word"},
        ),
        Mistake(
            "stemmed-twice",
            "The words are stemmed a second time, which truncates some of them. They are stems already.",
            {"stemmer.stem(word)": "stemmer.stem(stemmer.stem(word))"},
        ),
        Mistake(
            "first-word-only",
            "Only the first word is listed. Is there a return or a break inside the loop over the words?",
            {RETURN_STATEMENT: "return word_indices[:1]"},
        ),
        Mistake(
            "last-word-only",
            "Only the last word is listed. Append to the list inside the loop over the words, without replacing it.",
            {RETURN_STATEMENT: "return word_indices[-1:]"},
        ),
        Mistake(
            "last-word-only",
            "Only the email's last word is looked up. The lookup belongs inside the loop over the words.",
            {"in words if": "in words[-1:] if"},
        ),
    ],
    "emailFeatures": [
        Mistake(
            "words-counted",
            "x counts the occurrences. An entry is 1 however often its word occurs.",
            {"] = 1": "] += 1"},
        ),
        Mistake(
            "indices-from-one",
            "Each 1 is one index too low. The indices already start at 0, so subtract nothing.",
            {"x[index]": "x[index - 1]"},
        ),
        Mistake(
            "indices-shifted",
            "Each 1 is one index too high. The indices already start at 0, as those of x do.",
            {"x[index]": "x[index + 1]"},
        ),
        Mistake(
            "loop-counter-used",
            "The first entries of x are set, one per word. Index x by the values in word_indices, not by a counter.",
            {"in word_indices": "in range(len(word_indices))"},
        ),
        Mistake("index-stored", "x holds the indices themselves. It should hold a 1 at each.", {"] = 1": "] = index"}),
        Mistake(
            "first-word-missed",
            "x[0] is never set. Does a range start at 1, or a condition treat 0 as 'no word'?",
            {"] = 1": "] = index > 0"},
        ),
        Mistake("last-word-missed", "x[1898] is never set. Check where the range ends.", {"] = 1": "] = index < 1898"}),
        Mistake(
            "entry-skipped",
            "The first entry of word_indices is skipped. Indices start at 0.",
            {"in word_indices": "in word_indices[1:]"},
        ),
        Mistake(
            "entry-skipped",
            "The last entry of word_indices is skipped. A range already stops before its end.",
            {"in word_indices": "in word_indices[:-1]"},
        ),
        Mistake(
            "first-word-only",
            "Only the first word is marked. Is the return statement inside the loop?",
            {"in word_indices": "in word_indices[:1]"},
        ),
        Mistake(
            "last-word-only",
            "Only the last word is marked. Is x reinitialised inside the loop, or set only after it?",
            {"in word_indices": "in word_indices[-1:]"},
        ),
        Mistake(
            "wrong-length",
            "x ends at the email's highest index. It needs an entry for every word of the vocabulary.",
            {"1899": "max(word_indices, default=-1) + 1"},
        ),
        Mistake("wrong-length", "x has one entry too many. Indices 0 to 1898 need 1899 entries.", {"1899": "1900"}),
        Mistake("wrong-length", "x has one entry too few. Indices 0 to 1898 need 1899 entries.", {"1899": "1898"}),
    ],
}
