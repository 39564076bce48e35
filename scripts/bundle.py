"""Rebuilds static/bundle/ from the page's modules and style sheets. Run it with `make bundle`."""

import gzip
import shutil
import subprocess

from taskweb.static_files import BUNDLE, BUNDLE_DIGEST, RESOURCES, ROOT, sources_digest

ESBUILD = RESOURCES / "node_modules" / ".bin" / "esbuild"
BANNER = "/* Built by `make bundle`. Third-party licences: ../../vendor/LICENSES.txt */"
# Chromium then compiles while it downloads, off the main thread: the graph is 20 ms earlier.
COMPILE_EARLY = "//# allFunctionsCalledOnLoad"


def esbuild(*arguments: str) -> None:
    options = ["--bundle", "--minify", "--format=esm", "--log-level=warning"]
    output = [f"--outdir={BUNDLE}", f"--banner:js={BANNER}"]
    subprocess.run([ESBUILD, *options, *output, *arguments], cwd=ROOT, check=True)


def main() -> None:
    shutil.rmtree(BUNDLE, ignore_errors=True)
    # Splitting makes later.js, and chunk.js for the modules that later.js shares with main.js.
    esbuild("js/main=js/main.js", "--splitting", "--chunk-names=js/[name]")
    esbuild("js/worker=js/graph/layout/worker.js", "css/page=css/page.css")
    for path in list(BUNDLE.glob("*/*")):
        if path.suffix == ".js" and path.stem != "later":
            path.write_bytes(f"{COMPILE_EARLY}\n".encode() + path.read_bytes())
        path.with_name(f"{path.name}.gz").write_bytes(gzip.compress(path.read_bytes(), mtime=0))
    BUNDLE_DIGEST.write_text(sources_digest() + "\n")


if __name__ == "__main__":
    main()
