"""What `warm_start.py` does once, so that none of the processes that it forks need do it again."""

import pickle
from functools import cache
from pathlib import Path

_LIBRARIES = """
numpy pandas pyarrow.parquet scipy.special scipy.stats pydantic.main ruamel.yaml jsonschema jinja2 bm25s pysbd psutil
openai.resources typer rich.table snakemake.cli snakemake.api snakemake.workflow snakemake_executor_plugin_slurm
dvc.cli dvc.repo markdown_it docutils.parsers.rst docutils.core requests networkx dvc.repo.reproduce dvc.repo.index
scmrepo.git.backend.dulwich dulwich.porcelain dulwich.repo dulwich.worktree dvc.cli.parser dvc.commands.repro
dvc.repo.datasets dvc.lock pyparsing configobj
dvc_render yte smart_open snakemake.report snakemake.storage snakemake.benchmark platformdirs PIL.Image mock_server
"""
# None imports a module that a test can replace by a stand-in, until it is called.
_OURS = """
cli rerun.stages.jobs rerun.stages.generate rerun.stages.analysis rerun.stages.targets rerun.stages.console
rerun.plan.preflight rerun.studies.guided.jobs rerun.studies.search.jobs rerun.studies.guided.analysis
rerun.studies.search.analysis engines.openai.engine
"""
# They make each fork slower, so only tests with a model have them.
_MODEL_LIBRARIES = """
torch xgrammar llguidance.hf lmformatenforcer outlines.backends.outlines_core outlines.models.transformers
transformers.models.auto.tokenization_auto transformers.models.auto.modeling_auto hypothesis_jsonschema
transformers.models.gpt2.tokenization_gpt2 transformers.models.llama.modeling_llama
transformers.models.deberta_v2.modeling_deberta_v2
"""


def _parse_each_yaml_text_once(folder):
    """Every job of a run reads the same settings, and parsing them is a third of a small job."""
    from citeaudit import files

    parse = files._parsed_yaml

    @cache
    def parsed(text, as_strings):
        path = Path(folder, files.digest(text, as_strings))
        if not path.exists():
            files.write_whole(path, pickle.dumps(parse(text, as_strings)))
        return pickle.loads(path.read_bytes())

    files._parsed_yaml = parsed


def for_all(folder):
    """`folder` is for what one process leaves to the next."""
    for name in _LIBRARIES.split():
        __import__(name)
    for name in _OURS.split():
        __import__(f"citeaudit.{name}")

    import httpcore2
    from citeaudit.audit.run import audit
    from citeaudit.exhibits.templates import html_templates
    from citeaudit.files import BUNDLED, PARAMS, ledger_paths
    from citeaudit.rerun import report
    from citeaudit.rerun.compare import workers
    from citeaudit.rerun.plan.plan import load_plan
    from jinja2 import FileSystemBytecodeCache
    from snakemake.cli import get_argument_parser

    _parse_each_yaml_text_once(folder)
    html_templates(Path(report.__file__).parent).bytecode_cache = FileSystemBytecodeCache(folder)
    httpcore2.default_ssl_context = cache(httpcore2.default_ssl_context)
    httpcore2.default_ssl_context()
    # On a few cells, a pool takes longer to start than the analysis does. A cold process or a copy still has one.
    workers.MOST_WORKERS = 1
    # These parse the presets, prompts and ledgers, build the validators, and find Snakemake's plugins.
    assert load_plan(BUNDLED / PARAMS, None, None).cells and audit(ledger_paths()) and get_argument_parser()


def for_models():
    for name in _MODEL_LIBRARIES.split():
        __import__(name)

    import shared_tokenizers
    from common import MODEL
    from transformers import AutoTokenizer

    AutoTokenizer.from_pretrained = shared_tokenizers.load
    shared_tokenizers.load(MODEL)
