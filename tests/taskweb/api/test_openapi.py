import json
import re
import subprocess
import sys
from pathlib import Path

from graphstore import OPERATIONS

HOOKS = Path(__file__).parents[2] / "support" / "fuzzing.py"


def test_every_operation_is_described_by_its_own_arguments(shared_server):
    document = shared_server.get("/api/v1/openapi.json", token=None).json()
    for name, operation in OPERATIONS.items():
        post = document["paths"][f"/api/v1/stores/{{store}}/ops/{name}"]["post"]
        reference = post["requestBody"]["content"]["application/json"]["schema"]["$ref"]
        schema = document["components"]["schemas"][reference.rpartition("/")[2]]
        assert set(schema["properties"]) == set(operation.arguments.model_fields)


def test_the_docs_page_loads_only_what_this_server_has(shared_server):
    page = shared_server.get("/api/v1/docs").text
    links = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert [shared_server.get(link).status_code for link in links] == [200] * 4


def test_schemathesis_finds_no_server_error_and_no_departure(served, tmp_path):
    plan = [
        {"subject": "a", "blocked_by": [f"k{n - 1}"] * (n % 2), "key": f"k{n}"} for n in range(60)
    ]
    served.call("create_tasks", tasks=plan)
    for _ in range(15):
        served.call("claim_next")
    (tmp_path / "schemathesis.toml").write_text(
        f"hooks = {json.dumps(str(HOOKS))}\nparameters = {{ store = {json.dumps(served.name)} }}\n"
    )
    checks = "not_a_server_error,status_code_conformance,"
    checks += "content_type_conformance,response_schema_conformance"
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{served.server.url}/api/v1/openapi.json",
        f"--header=Authorization: Bearer {served.server.token}",
        f"--checks={checks}",
        "--phases=fuzzing",
        "--max-examples=8",
        "--seed=1",
        "--generation-database=none",
        "--suppress-health-check=all",
    ]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    history = served.call("get_history", since=16, limit=1000)["changes"]
    assert len({event["operation"] for event in history}) >= 5, "few writes reached the store"
