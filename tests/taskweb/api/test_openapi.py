import json
import re
import subprocess
import sys
from pathlib import Path

from graphstore import OPERATIONS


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
    plan = [{"key": "a", "subject": "a"}, {"subject": "b", "blocked_by": ["a"]}, {"subject": "c"}]
    served.call("create_tasks", tasks=plan)
    fixed = {"path.store": served.name, "body.wait_seconds": 0}
    settings = ", ".join(f"{json.dumps(key)} = {json.dumps(value)}" for key, value in fixed.items())
    (tmp_path / "schemathesis.toml").write_text(f"parameters = {{ {settings} }}\n")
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
    assert served.call("get_history", limit=1)["position"] > 1, "no write reached the store"
