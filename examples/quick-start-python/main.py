"""Three pools and two workloads."""

import cdk8s_placement as placement
import cdk8s_plus_28 as kplus
from cdk8s import App, Chart, Size

app = App()
cluster = placement.Cluster(
    app, "prod", zones=["eu-west-1a", "eu-west-1b", "eu-west-1c"]
)
machine = placement.Machine.sized(cpu=8, memory=Size.gibibytes(32))
placement.NodePool(cluster, "general", machine=machine, min_nodes=3, max_nodes=9)
redis_nodes = placement.DedicatedNodePool(
    cluster, "redis", machine=machine, min_nodes=3, labels={"disktype": "ssd"}
)
gpu_nodes = placement.GpuNodePool(
    cluster,
    "a10g",
    machine=placement.Machine.sized(cpu=8, memory=Size.gibibytes(32), gpus=1),
    min_nodes=0,
    max_nodes=2,
)

shop = Chart(app, "shop")
redis = kplus.StatefulSet(
    shop,
    "redis",
    replicas=3,
    containers=[kplus.ContainerProps(image="shop/redis", port_number=6379)],
)
placement.RunOn(redis, "Pool", pools=[redis_nodes])
placement.SpreadAcrossZones(redis, "Zones")
placement.GpuWorkload(
    shop,
    "llm",
    pools=[gpu_nodes],
    gpus=1,
    replicas=2,
    containers=[kplus.ContainerProps(image="shop/llm")],
)

app.synth()  # raises if something cannot land
