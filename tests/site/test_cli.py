import socket
import subprocess
import sys


def test_help_imports_neither_django_nor_a_model():
    script = "import sys, remit_site.cli; print([m for m in ('django', 'torch', 'browser_use') if m in sys.modules])"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


def test_exit_status_tells_success_from_refusal_from_wrong_usage(install):
    assert install.cli("user", "add", "张三", "--role", "rep", "--token").stdout.splitlines()[-1].startswith("remit_")
    assert "already exists" in install.json("user", "add", "张三", status=1)["error"]
    install.cli("user", "add", "other", "--duty", "king", status=2)
    assert (install.home / "secret.key").stat().st_mode & 0o077 == 0


def test_a_taken_port_is_named(install):
    with socket.create_server(("127.0.0.1", install.port)):
        assert f"port {install.port}" in install.cli("up", "--port", install.port, status=1).stderr
