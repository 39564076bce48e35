"""No module imports itself by way of others. `lint-imports` checks the layers above that."""

from graphlib import TopologicalSorter

import grimp


def test_no_modules_import_each_other():
    """Imports inside functions count, and so do those for type checking: a reader follows both."""
    graph = grimp.build_graph("graphstore", "taskweb", cache_dir=None)
    assert graph.direct_import_exists(importer="taskweb.cli.context", imported="graphstore")
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    TopologicalSorter(imports).prepare()  # Its CycleError names the modules of one cycle.
