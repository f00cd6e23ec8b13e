"""Recognition of code that follows another convention: it passes once its calls or its environment are adapted."""

from collections.abc import Callable, Iterator

from grader.engine.answer_key.case_groups import CaseGroup
from grader.engine.comparison.evaluation import PartEvaluation
from grader.engine.diagnosis.conventions import calling, environment, names, python2
from grader.engine.diagnosis.conventions.experiment import Experiment, ExperimentAbortedError
from grader.engine.diagnosis.mutant_matching import find_matching_mutant
from grader.engine.diagnosis.result import Diagnosis
from grader.engine.protocol.request import CallRequest
from grader.engine.runner.session import WorkerSession


class ConventionSearch:
    """The experiments on one submission. They end at the first timeout or crash, so that it is paid for once."""

    def __init__(
        self, files: dict[str, str], session: WorkerSession, create_request: Callable[[CaseGroup], CallRequest]
    ) -> None:
        self._files = files
        self._session = session
        self._create_request = create_request
        self._is_aborted = False

    def diagnose(self, evaluation: PartEvaluation) -> Diagnosis | None:
        """Return the convention that explains a failed part, if an experiment confirms one."""
        if self._is_aborted:
            return None
        experiment = Experiment(evaluation, self._files, self._session, self._create_request(evaluation.group))
        try:
            return next(_generate_diagnoses(experiment), None)
        except ExperimentAbortedError:
            self._is_aborted = True
            return None


def _generate_diagnoses(experiment: Experiment) -> Iterator[Diagnosis]:
    evaluation = experiment.evaluation
    error = evaluation.error
    if evaluation.is_function_missing or (error and error.is_exception(NotImplementedError)):
        yield from names.diagnose_other_name(experiment)
        return
    if error and error.ends_worker:
        return
    yield from python2.diagnose_python2(experiment)
    if not experiment.is_callable or not experiment.has_ordinary_failure:
        return
    # The author's advice for a known mistake is more specific.
    if not evaluation.cases[-1].raises and find_matching_mutant(evaluation):
        return
    if not evaluation.group.driver:  # The arguments of a driver are not those of the student's function.
        yield from environment.diagnose_borrowed_globals(experiment)
        yield from calling.diagnose_calling_convention(experiment)
        yield from names.diagnose_separate_output(experiment)
        yield from environment.diagnose_mutated_argument(experiment)
    yield from environment.diagnose_changed_helper(experiment)
