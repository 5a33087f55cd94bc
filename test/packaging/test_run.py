"""What ./run installs on each kind of system. The package tools are stand-ins."""

import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

RUN = Path(__file__).resolve().parents[2] / "run"
PACKAGE_TOOLS = {
    "dpkg-query": 'case "$*" in *present) echo installed ;; *) exit 1 ;; esac',
    "apt-get": 'echo "apt-get $*"',
    "sudo": 'exec "$@"',
}


def install(os_release, tools, packages):
    """What install_packages says on a system that has only these tools, beside grep and env."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for tool in ("grep", "env"):
            (folder / tool).symlink_to(shutil.which(tool))
        for tool, script in tools.items():
            (folder / tool).write_text(f"#!/bin/sh\n{script}\n")
            (folder / tool).chmod(0o755)
        if os_release:
            (folder / "os-release").write_text(os_release)
        script = 'source "$1"; PATH=$2; os_release=$2/os-release; install_packages "${@:3}"'
        command = ["bash", "-c", script, "test", RUN, folder, *packages]
        return subprocess.run(command, capture_output=True, text=True, check=True).stderr


class InstallPackages(unittest.TestCase):
    def test_debian_and_its_derivatives_get_what_is_missing(self):
        for system in (
            "ID=debian\n",
            "ID=ubuntu\nID_LIKE=debian\n",
            'ID=pop\nID_LIKE="ubuntu debian"\n',
            "ID=linuxmint\nID_LIKE=ubuntu\n",
        ):
            with self.subTest(system):
                said = install(system, PACKAGE_TOOLS, ["present", "absent"])
                self.assertRegex(said, r"apt-get .* install .*recommends absent\n")
                self.assertEqual(install(system, PACKAGE_TOOLS, ["present"]), "")

    def test_other_systems_get_nothing_and_no_package_is_called_missing(self):
        fedora = 'ID=fedora\nPRETTY_NAME="Not debian"\n'
        for system, tools in ((fedora, {}), (fedora, PACKAGE_TOOLS), (None, {})):
            with self.subTest(system=system, tools=list(tools)):
                said = install(system, tools, ["present", "absent"])
                self.assertIn("docs/install.md", said)
                self.assertNotRegex(said, "present|absent|apt-get")


if __name__ == "__main__":
    unittest.main()
