"""The helpers provided for ex6: an SVM trainer, a word stemmer and a vocabulary. Use them with `import utils`."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np


def linearKernel(x1: np.ndarray, x2: np.ndarray) -> float:
    """The dot product: the kernel of an SVM whose boundary is straight."""
    return np.dot(x1, x2)


def svmTrain(
    X: np.ndarray,
    Y: np.ndarray,
    C: float,
    kernelFunction: Callable[..., Any] | str,
    tol: float = 1e-3,
    max_passes: int = 5,
    args: Any = (),
) -> dict[str, Any]:
    """Train a support vector machine on the rows of X and their labels Y, each 0 or 1. Returns a model for svmPredict.

    The kernel is called as kernelFunction(x1, x2, *args), so a Gaussian kernel takes args=(sigma,). One that is named
    gaussianKernel or linearKernel is worked out for all pairs at once, which is far faster than calling it; for
    these two the name alone will do.

    The same input always gives the same model. Training goes on until the model is within tol of optimal, so
    max_passes, which other trainers for this course take, has no effect.

    The model holds the support vectors "X", their labels "y" (-1 or 1) and weights "alphas", the intercept "b",
    and "w", the weight of each feature if the kernel is linear.
    """
    X, y, C = np.asarray(X, float), np.where(np.ravel(Y) > 0, 1.0, -1.0), np.asarray(C, float).item()
    if X.ndim != 2 or len(X) != len(y):
        raise ValueError(f"svmTrain needs a row of X for each label, but X has shape {X.shape} and Y has {len(y)}")
    if not C > 0:
        raise ValueError(f"svmTrain needs a C above 0, not {C:g}")
    args = tuple(args) if isinstance(args, tuple | list) else (args,)
    if (sigma := _gaussian_width(kernelFunction, args)) is not None:
        weights, b = _fit_gaussian(X.tobytes(), y.tobytes(), C, sigma, tol)
    else:
        weights, b = _fit(_similarities(kernelFunction, args, X, X), y, C, tol)
    used = weights.nonzero()[0]
    model = {"X": X[used], "y": y[used], "alphas": abs(weights[used]), "b": b, "w": weights @ X}
    return {**model, "kernelFunction": kernelFunction, "args": args}


def svmPredict(model: dict[str, Any], X: np.ndarray) -> np.ndarray:
    """Label each row of X with 0.0 or 1.0, using a model from svmTrain. Returns shape (m,)."""
    return (svmScore(model, X) >= 0).astype(float)


def svmScore(model: dict[str, Any], X: np.ndarray) -> np.ndarray:
    """The score of each row of X: 0 on the boundary, and -1 and 1 on the edges of the margin."""
    K = _similarities(model["kernelFunction"], model["args"], np.atleast_2d(np.asarray(X, float)), model["X"])
    return K @ (model["alphas"] * model["y"]) + model["b"]


def _gaussian_width(kernel: Any, args: tuple[Any, ...]) -> float | None:
    """Sigma, if the kernel is gaussianKernel or a partial of it."""
    if isinstance(kernel, partial):
        kernel, args = kernel.func, (*args, *kernel.keywords.values())
    if getattr(kernel, "__name__", str(kernel)) != "gaussianKernel" or len(args) != 1:
        return None
    return np.asarray(args[0], float).item()


def _similarities(kernel: Any, args: tuple[Any, ...], A: np.ndarray, B: np.ndarray) -> np.ndarray:
    if (sigma := _gaussian_width(kernel, args)) is not None:
        return _bell(A, B, sigma)
    if getattr(kernel, "__name__", str(kernel)) == "linearKernel":
        return A @ B.T
    if not callable(kernel):
        raise TypeError("svmTrain needs the kernel function itself, not the result of calling it")
    return np.array([kernel(a, b, *args) for a in A for b in B], float).reshape(len(A), len(B))


def _bell(A: np.ndarray, B: np.ndarray, sigma: float) -> np.ndarray:
    exponents = (A @ B.T - 0.5 * (A * A).sum(1)[:, None] - 0.5 * (B * B).sum(1)) / sigma / sigma
    floored = np.maximum(exponents, -100)  # An exp that underflows is slow.
    capped = np.minimum(floored, 0)
    return np.exp(capped)


@lru_cache(512)
def _fit_gaussian(rows: bytes, labels: bytes, C: float, sigma: float, tol: float) -> tuple[np.ndarray, float]:
    """Remembered, so that going back to a pair that a search has tried costs nothing."""
    y = np.frombuffer(labels)
    X = np.frombuffer(rows).reshape(len(y), -1)
    return _fit(_bell(X, X, sigma), y, C, tol)


def _fit(K: np.ndarray, y: np.ndarray, C: float, tol: float) -> tuple[np.ndarray, float]:
    """Return each example's alpha * y, and the intercept, by sequential minimal optimisation.

    Each step moves weight from one example to another, chosen as in Fan, Chen and Lin (JMLR 6, 2005).
    """
    if y.min() == y.max():
        return np.zeros(len(y)), y[0]
    reach = 1 / np.sqrt(np.maximum(K.diagonal()[:, None] + K.diagonal() - 2 * K, 1e-12))
    highest, lowest, weights = np.maximum(C * y, 0).tolist(), np.minimum(C * y, 0).tolist(), [0.0] * len(y)
    # -inf bars an example whose weight can rise, or fall, no further.
    may_rise, may_fall = np.where(y > 0, 0, -np.inf), np.where(y > 0, -np.inf, 0)
    residuals, rounding = y.copy(), 1e-12 * min(C, 1)
    for _ in range(200 * len(y)):
        i = (residuals + may_rise).argmax()
        gaps = may_fall - residuals + residuals[i]
        j = (gaps * reach[i]).argmax()
        if not (gaps[j] > tol or gaps.max() > tol):
            break
        step = min(gaps.item(j) * reach.item(i, j) ** 2, highest[i] - weights[i], weights[j] - lowest[j])
        weights[i] += step
        weights[j] -= step
        residuals -= step * (K[i] - K[j])
        may_rise[i], may_fall[i] = (0 if highest[i] - weights[i] > rounding else -np.inf), 0
        may_fall[j], may_rise[j] = (0 if weights[j] - lowest[j] > rounding else -np.inf), 0
    return np.array(weights), ((residuals + may_rise).max() + (residuals - may_fall).min()) / 2


class PorterStemmer:
    """Cuts the endings off an English word, by the rules of M. F. Porter (1980): connected, connecting -> connect."""

    def stem(self, word: str) -> str:
        word = word.lower()
        if len(word) < 3:
            return word
        word = _without_tense(re.sub(r"(?<=ss)es$|(?<=i)es$|(?<!s)s$", "", word))
        if word.endswith("y") and "v" in _sounds(word[:-1]):
            word = word[:-1] + "i"
        for endings, least in _ENDINGS:
            ending = next((word[-size:] for size in range(7, 1, -1) if word[-size:] in endings), None)
            stem = word.removesuffix(ending or "")
            if ending and _measure(stem) >= least and (ending != "ion" or stem[-1] in "st"):
                word = stem + endings[ending]
        if word.endswith("e") and _measure(word[:-1]) > _is_short(word[:-1]):
            word = word[:-1]
        return word[:-1] if word.endswith("ll") and _measure(word) > 1 else word


def _sounds(word: str) -> str:
    """A c for each consonant and a v for each vowel. After a consonant, y is a vowel."""
    sounds = ""
    for letter in word:
        sounds += "v" if letter in "aeiou" or (letter == "y" and sounds.endswith("c")) else "c"
    return sounds


def _measure(word: str) -> int:
    return _sounds(word).count("vc")


def _is_short(word: str) -> bool:
    return _sounds(word).endswith("cvc") and word[-1] not in "wxy"


def _without_tense(word: str) -> str:
    if word.endswith("eed"):
        return word[:-1] if _measure(word[:-3]) else word
    stem = re.sub(r"(ed|ing)$", "", word)
    if stem == word or "v" not in _sounds(stem):
        return word
    if stem[-2:] == stem[-1] * 2 and _sounds(stem).endswith("c"):
        return stem if stem[-1] in "lsz" else stem[:-1]
    return stem + "e" if stem.endswith(("at", "bl", "iz")) or (_measure(stem) == 1 and _is_short(stem)) else stem


# Three rounds of ending>replacement, each with the least measure that the rest of the word must have.
_ENDINGS = [
    (dict(re.findall(r"(\w+)>(\w*)", rules)), least)
    for rules, least in [
        (
            "ational>ate tional>tion enci>ence anci>ance izer>ize bli>ble alli>al entli>ent eli>e ousli>ous "
            "ization>ize ation>ate ator>ate alism>al iveness>ive fulness>ful ousness>ous aliti>al iviti>ive "
            "biliti>ble logi>log",
            1,
        ),
        ("icate>ic ative> alize>al iciti>ic ical>ic ful> ness>", 1),
        ("al> ance> ence> er> ic> able> ible> ant> ement> ment> ent> ion> ou> ism> ate> iti> ous> ive> ize>", 2),
    ]
]


def getVocabList() -> list[str]:
    """The 1899 stems that the spam filter knows, in alphabetical order."""
    return _VOCABULARY.split()


_VOCABULARY = """
abil abl about abov absenc absolut accept access accid accompani accord account accur achiev acquir across act action
activ actual adapt add addit address adjust admir admit adopt advanc advantag advertis advic advis affect afford after
afternoon ag again against agenc agenda agent ago agre agreement aid aim air alarm aliv all allow almost alon along
alreadi also alter altern although alwai am amaz among amount an analysi and anger angl ani anim announc annual anoth
answer anybodi anyon anyth anywher apart apolog appear appl appli applic appoint approach approv april ar archiv area
argu argument arm armi around arrang arriv art articl artist as asid ask aspect asset assign assist associ assum assur
at attach attack attempt attend attent attitud auction audit august aunt author automat avail averag avoid awai awak
awar babi back background bad bag bake balanc ball band bank bar bargain base basic basket bath batteri battl be beach
bean bear beat becam becaus becom bed bedroom been beer befor begin behalf behind belief believ bell belong below belt
bend benefit besid best bet better between beyond bid big bike bill billion bind bird birth birthdai bit bite blame
blank block blog blow blue boat bodi boi boil bold bond bone bonu book boost boot bore born borrow boss both bottom
bound bowl box brain branch break breakfast breath brick bridg brief bring broken brought bu budget bug bui build built
bulk burn busi but butter by cabin cabl cafe cake calcul call calm came camp can cancel candid cap capac capit captain
captur car card care carri case cash casino cast cat catch categori caught caus cell cent central centuri certain certif
chain chair chanc chang chapter charact charg chart chase chat cheap check cheer chemic chicken child chip chocol choic
choos circl citi citizen civil claim class clear clever click client climat clock close club coat code coffe coin cold
colleagu collect column combin come command comment commerc commerci commiss commit common commun compani compar compet
competit compil complet complex compon comput concept concern conclud condit conduct confer confid confirm conflict
confus congratul connect consid consist constant construct consult consum contact contain content contest context
continu contract contrast contribut control conveni convers convert cook cool copi copyright core corpor correct cost
cotton could council count counter counti countri coupl cours court cousin cover cow crash cream creat credit crew crisi
critic crop cross cry cultur cup cure currenc current curv custom cut cycl dad dai damag danc danger dare dark data
databas date dead deadlin deal dear death debt debug decemb decid decis deck declar declin dedic deep default defend
defin definit degre delai delet deliv demand deni depart depend depth describ descript desert design desir desk destroi
detail detect determin develop devic diagram diamond did diet differ dig digit direct directori dirti disabl disagre
disappear disappoint discount discuss dish disk displai distanc distribut district do document doe dog dollar domain
domest done door doubl doubt down download draft drag drama draw drew drop drug dry due dure dust duti each eager ear
earlier earn eas easi easier easili east eat econom economi edg edit editor educ effect effici effort egg eight either
elect electron element elig els elsewher emailaddr emot empti enabl enclos encourag end energi engin english enough
enquiri ensur enter entertain entir entitl entri envelop environ equal error escap especi essai essenti establish estim
even event eventu ever everi everybodi everyon everyth evid exact exam examin exampl exce except exchang exclud exclus
excus execut exercis exhibit exist exit expand expect expens expert expir explain explan explor export expos express
extend extens extern extra extrem ey face facil fact factor factori fail failur fair faith fall fals famili fan fanci
fantast far fare farm fashion fast faster fat father fault favour favourit fax fear featur februari fed feder fee feed
feedback feel feet fell fellow felt fenc few field fifteen fifth fifti file fill film filter final find fine finish fire
firm first fish fit five fix flag flat flavour flexibl float floor flow flower fly focu fold folk follow font food fool
foot for forc foreign forest forev forgot fork form formal format former formula forum forward found foundat four frame
free freedom frequent fridai fridg friend from front fruit fuel full fulli fun function fund funni further futur ga gain
gambl game gap garag gate gave gear gener gentl get gift girl give given glad global go goal goe gold golden golf gone
good got govern grab grade gradual grain grand grant great greater grei grew group grow growth guarante guard guest gui
guid gym ha had hair half hall hand handl hang happen hard hardwar harm hat hate have he head header healthi hear heart
heat heavi held hello help henc her here hero herself hi hidden hide high higher highest highlight hike hill him himself
hint hire histori hit hobbi hold hole home hook hope hors host hot hour hous household how howev httpaddr huge human
hungri hunt hurt husband ic icon idea ideal ident identifi if ignor ill illeg illustr imag imagin immedi implement impli
import impos imposs improv in inch includ incom increas inde independ index indic individu industri influenc inform
initi injuri ink inner input insert insid insist inspect inspir instal instanc instant instead institut instruct
instrument integr intellig intend intent interact interest interfac intern interpret interrupt into introduc invent
investig investor involv iron is island issu it item itself jackpot januari jazz job joi join joint joke journal judg
juic juli jump june junior junk just keen keep kei kept kernel kick kid kill kind king kiss knee knew knock know
knowledg known lab label labour lack ladi lake lamp land lane languag larg larger largest last late later latter laugh
law layer layout lead leader leaf leagu lean least leav lectur led left leg legal lend length less let letter level
librari life lift light like limit line link lip liquid list literatur littl live load loan local locat lock log logic
logo long longer look loop loos lose loss lost lot lotteri loud love low lower lowest luck lunch luxuri machin mad made
magic mai mail main maintain major make male man manag mani manner manual manufactur map march margin mark market
marriag mass massiv match materi matter maximum mayb me meal mean meant meanwhil measur meat mechan media medic medium
meet member membership memo memori men mention menu merchant mere merg mess messag met method metr middl might mild mile
militari milk million millionair mind mine minimum minist minut miracl miss mission mistak mix mobil mode model modern
modifi modul mondai month mood moon moral more morn mortgag most mother motion mous move movi much multipl mum must
mutual my myself nail name narrow nation natur near neat necessari neck need neg neither net network never new next nice
night nine no nois none noon nor normal northern nose not note noth notic notifi novemb now nowher number nurs nut
object oblig observ obtain obviou occas occur odd of off offer offici often oil okai old older on onc onli onto open
oper opinion opposit opt option or orang order ordinari organis origin other otherwis ought our out outcom outlin output
outsid oven over overal overview ow own owner pace pack packag page pai paid pain paint pair pan paper paragraph
parallel parent park part parti particip particular partner pass passag password past patch path patient pattern paus
payment peac peak pen peopl pepper per percent perfect perform perhap period perman permiss permit person persuad pet
phase photo phrase physic pick picnic piec pile pill pin pink pipe pizza place plai plain plan plane plastic plate
platform player pleas plot plu plug poem point polic polici polit poll pool poor pop popular port portion posit possess
possibl post poster postpon pot potato potenti pound pour power practic precis predict prefer prepar presenc present
preserv presid press pretti prevent preview previou price primari print printer prior prioriti prison privaci privat
prize probabl problem proce procedur process produc product profit program progress project promot prompt proper
properti proport propos prospect protect prove provid public publish pull pump pupil pure purpos push put puzzl qualifi
qualiti quantiti question queue quickli quiet quit quiz quot race rail rain rais ran random rang rank rare rate rather
ratio raw reach read reader readi real realli reason receipt receiv recent recip recipi recognis recommend record red
reduc refer reflect reform refresh refund refus regard region regist regular reject relat relationship releas relev reli
reliabl remain rememb remind remot remov renew rent repair repeat replac report repres request requir research reserv
resid resolv resourc respect respons rest restaur restor restrict result resum retail retain retir return revers review
revis reward rice rich rid ride right ring rise risk road rock role roll roof room root rope rose round rout row rule
run rural rush sad safe sai said sail salad salari sale salt same sampl sand sat satisfi sauc save saw scale scan scene
schedul scheme school scientist scope script sea search seat second secret section see seed seek seem seen select self
sell seminar send sender senior sens sensibl sent sentenc separ septemb sequenc seri serv server servic session set
settl sever shall shape share sharp she shelf shift ship shock shoe shop short shot should shout show shut sick side
sign signal signatur signific silenc silent similar simpl simpli sinc sing singl sink sir sit site situat six size skill
skin skip slice slide slip slow small smell smoke smooth snow so societi soft softwar soil sold solv some someon someth
sometim somewher son song soon sort soul soup sourc south space spam spare speak special specif speech speed spell spent
spirit split spoke sport spot spring squar stabl stai stair stand standard star start state statement station statu
steel step still stood stop storag store stori straight strang strategi stream street stress strict strike string strong
structur struggl stuck student stuff style subject submit subscrib subscript succe success such sudden suffer suggest
suit sum sun sundai super suppli support suppos sure surfac surpris surviv suspend swim switch symbol system tabl tail
take taken talk tall tape target task tast taught tax taxi tea teacher team technic technolog televis tell temperatur
ten tend term test text than thank that the thei their them then theori there these thi thin thing think third those
though thought thousand thread three through throw thursdai ticket tidi till time tini tip tire titl to todai togeth toi
told tomorrow tone too took tool top topic total touch tough tour toward tower town track trade traffic train transfer
treat tree trick trip troubl true trust truth try tune turn twelv twice two type typic unabl uncl under understand union
uniqu unit univers unknown unless unlimit unsubscrib until up updat upon urgent us user usual valid vallei valu varieti
variou veri verifi version via video view villag viru visit voic volum vote voucher wa wage wai wait wake walk wall want
war warm warn wash wast wave we weak wealth wear web websit week weekend weight welcom well went were west what when
where whether which while white who whole why wide wife wild will win wind window wine winner wire wish with within
without won wonder wood word work worker workshop world worri worth would write written wrong wrote yard ye year yellow
yet you young your yourself zero zone
"""
