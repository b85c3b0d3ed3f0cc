"""What the KubeRay operator does with a cluster's manifest, less the autoscaler: it has the fewest pods that work."""


def add_ray_pods(node, name, cluster):
    """The head, and the first group's workers."""
    head_service, group = f"{name}-head-svc", cluster["workerGroupSpecs"][0]
    head = _template(cluster, cluster["headGroupSpec"], "--head", "--no-monitor", "--dashboard-host=0.0.0.0")
    worker = _template(cluster, group, f"--address={head_service}:6379")
    return node.add(f"{name}-head", head, head_service), [
        node.add(f"{name}-{number}", worker, f"{name}-serve-svc") for number in range(max(1, group["minReplicas"]))
    ]


def _template(cluster, group, *flags):
    template, authentication = group["template"], cluster["authOptions"]
    (container,) = template["spec"]["containers"]
    parameters = {"num-cpus": container["resources"]["limits"]["cpu"], "object-store-memory": 100 * 2**20}
    parameters |= group["rayStartParams"]
    added = [
        {"name": "RAY_ADDRESS", "value": "127.0.0.1:6379" if "--head" in flags else flags[0].partition("=")[2]},
        {"name": "RAY_AUTH_MODE", "value": authentication["mode"]},
        {
            "name": "RAY_AUTH_TOKEN",
            "valueFrom": {"secretKeyRef": {"name": authentication["secretName"], "key": "auth_token"}},
        },
    ]
    command = ["ray", "start", "--block", *flags, *(f"--{name}={value}" for name, value in parameters.items())]
    started = container | {"command": command, "env": container["env"] + added}
    return template | {"spec": template["spec"] | {"containers": [started]}}
