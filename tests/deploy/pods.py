"""Runs a pod template's commands as local processes, with this checkout in place of the image.

Each pod has an address, a user id, a read-only root and volumes of its own, so its manifest is used as it stands.
"""

import base64
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx

from tests.deploy.chart import ROOT, of_kind, tool

SUBNET, PATIENCE = "10.77.0", 400
SYSTEM = [path for path in map(Path, ["/bin", "/etc", "/lib", "/lib64", "/sbin", "/sys", "/usr"]) if path.exists()]
SOFTWARE = [ROOT, sys.prefix, sys.base_prefix, os.environ.get("DEPLOY_TOOLS")]


class Node:
    """The network, the Services' names, and what the pods are given from Secrets and ConfigMaps."""

    def __init__(self, rendered, folder):
        self.rendered, self.folder, self.pods, self.hosts = rendered, folder, {}, folder / "hosts"
        self.hosts.write_text("127.0.0.1 localhost\n")
        (folder / "passwd").write_text("".join(f"user{id}:x:{id}:{id}::/tmp:/bin/sh\n" for id in (999, 1000)))
        ip(f"link add hub type bridge\naddress add {SUBNET}.1/24 dev hub\nlink set hub up")

    def add(self, name, template, *services):
        pod = self.pods[name] = Pod(self, name, template, f"{SUBNET}.{len(self.pods) + 2}")
        for service in of_kind(self.rendered, "Service"):
            services += (service["metadata"]["name"],) * (service["spec"]["selector"].items() <= pod.labels.items())
        with self.hosts.open("a") as hosts:
            print(pod.address, pod.hostname, *services, file=hosts)
        return pod

    def secret(self, key, name="pets-keys"):
        return base64.b64decode(self.rendered["Secret", name]["data"][key]).decode()

    def stop(self):
        for process in [process for pod in self.pods.values() for process in pod.processes]:
            process.kill()
            process.wait()


class Pod:
    def __init__(self, node, name, template, address):
        self.node, self.spec, self.labels = node, template["spec"], template["metadata"]["labels"]
        self.hostname, self.address, self.processes = f"{name}-0", address, []
        (folder := node.folder / name).mkdir()
        self.folder, self.log, link = folder, folder / "log", f"pod{address.rpartition('.')[2]}"
        ip(f"netns add {name}\nlink add {link} up master hub type veth peer name eth0 netns {name}")
        ip(f"link set lo up\naddress add {address}/24 dev eth0\nlink set eth0 up", "-netns", name)
        for volume in self.spec["volumes"]:
            (folder / volume["name"]).mkdir()
            if "configMap" in volume:
                for key, text in node.rendered["ConfigMap", volume["configMap"]["name"]]["data"].items():
                    (folder / volume["name"] / key).write_text(text)

    def start(self):
        """Returns once it is ready or, if it has no probe, has ended well."""
        for container in self.spec.get("initContainers", []):
            self.execute(container["command"], container)
        for container in self.spec["containers"]:
            if "readinessProbe" in container:
                self.processes.append(self._spawn(container["command"], container))
            else:
                self.execute(container["command"], container)
        self.await_probes("startupProbe", "livenessProbe")

    def await_probes(self, *kinds):
        for probe in (own[kind] for own in self.spec["containers"] for kind in kinds if kind in own):
            self.wait_until(lambda probe=probe: self._passes(probe))

    def wait_until(self, holds):
        deadline = time.monotonic() + PATIENCE
        while not holds():
            assert all(process.poll() is None for process in self.processes), self._tail()
            assert time.monotonic() < deadline, self._tail()
            time.sleep(0.5)

    def execute(self, command, container=None):
        """As `kubectl exec` does. Returns the end of the pod's log."""
        assert self._spawn(command, container or self.spec["containers"][0]).wait(PATIENCE) == 0, self._tail()
        return self._tail()

    def client(self, port, **options):
        return httpx.Client(base_url=f"http://{self.address}:{port}", trust_env=False, timeout=60, **options)

    def callers(self):
        """The addresses that are, or in the last minute were, connected to one of its ports, and that port."""
        lines = tool("ss", "--net", self.folder.name, "--tcp", "--all", "--numeric", "--no-header").splitlines()
        rows = [line.replace("[::ffff:", "").replace("]", "").split() for line in lines]
        ends = [(state, own.rpartition(":")[2], peer.rpartition(":")[0]) for state, _, _, own, peer in rows]
        listening = {port for state, port, _ in ends if state == "LISTEN"}
        return {(peer, int(port)) for _, port, peer in ends if port in listening and peer != self.address}

    def _spawn(self, command, container):
        environment = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
        for found in container["env"]:
            secret = found.get("valueFrom", {}).get("secretKeyRef")
            value = self.node.secret(**secret) if secret else found["value"]
            environment[found["name"]] = re.sub(r"\$\((\w+)\)", lambda name: environment[name[1]], value)
        user = self.spec["securityContext"]["runAsUser"]
        mounts = [
            *(("--ro-bind", path, path) for path in SYSTEM),
            *(("--ro-bind", self.node.folder / name, f"/etc/{name}") for name in ("hosts", "passwd")),
            *(
                ("--bind", self.folder / mount["name"] / mount.get("subPath", ""), mount["mountPath"])
                for mount in container["volumeMounts"]
            ),
            *(("--ro-bind", path, path) for path in SOFTWARE),
        ]
        apart = f"--unshare-user --uid {user} --gid {user} --unshare-pid --unshare-uts --hostname {self.hostname}"
        sandbox = [
            *f"ip netns exec {self.folder.name} bwrap {apart} --proc /proc --dev /dev".split(),
            *(part for mount in mounts for part in mount),
            *["--remount-ro", "/", "--chdir", "/tmp"],
        ]
        with self.log.open("a") as log:
            return subprocess.Popen([*sandbox, *command], env=environment, stdout=log, stderr=log)

    def _passes(self, probe):
        with suppress(httpx.TransportError, OSError):
            if "tcpSocket" in probe:
                socket.create_connection((self.address, probe["tcpSocket"]["port"])).close()
                return True
            with self.client(probe["httpGet"]["port"]) as client:
                return client.get(probe["httpGet"]["path"]).is_success
        return False

    def _tail(self):
        return f"{self.log}:\n{self.log.read_text(errors='replace')[-4000:]}"


def ip(commands, *options):
    tool("ip", *options, "-batch", "-", given=commands)
