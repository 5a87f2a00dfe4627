package com.example;

import io.github.cdk8splacement.Cluster;
import io.github.cdk8splacement.DedicatedNodePool;
import io.github.cdk8splacement.GpuNodePool;
import io.github.cdk8splacement.GpuWorkload;
import io.github.cdk8splacement.Machine;
import io.github.cdk8splacement.NodePool;
import io.github.cdk8splacement.RunOn;
import io.github.cdk8splacement.SizedMachineProps;
import io.github.cdk8splacement.SpreadAcrossZones;
import java.util.List;
import java.util.Map;
import org.cdk8s.App;
import org.cdk8s.Chart;
import org.cdk8s.Size;
import org.cdk8s.plus28.ContainerProps;
import org.cdk8s.plus28.StatefulSet;

/** Three pools and two workloads. */
public final class Main {
  private Main() {}

  /** Writes the manifests to dist/, or throws if something cannot land. */
  public static void main(String[] args) {
    App app = new App();
    Cluster cluster = Cluster.Builder.create(app, "prod")
        .zones(List.of("eu-west-1a", "eu-west-1b", "eu-west-1c"))
        .build();
    Size memory = Size.gibibytes(32);
    Machine machine = Machine.sized(SizedMachineProps.builder().cpu(8).memory(memory).build());
    NodePool.Builder.create(cluster, "general").machine(machine).minNodes(3).maxNodes(9).build();
    final NodePool redisNodes = DedicatedNodePool.Builder.create(cluster, "redis")
        .machine(machine)
        .minNodes(3)
        .labels(Map.of("disktype", "ssd"))
        .build();
    final NodePool gpuNodes = GpuNodePool.Builder.create(cluster, "a10g")
        .machine(Machine.sized(SizedMachineProps.builder().cpu(8).memory(memory).gpus(1).build()))
        .minNodes(0)
        .maxNodes(2)
        .build();

    Chart shop = new Chart(app, "shop");
    StatefulSet redis = StatefulSet.Builder.create(shop, "redis")
        .replicas(3)
        .containers(List.of(ContainerProps.builder().image("shop/redis").portNumber(6379).build()))
        .build();
    RunOn.Builder.create(redis, "Pool").pools(List.of(redisNodes)).build();
    new SpreadAcrossZones(redis, "Zones");
    GpuWorkload.Builder.create(shop, "llm")
        .pools(List.of(gpuNodes))
        .gpus(1)
        .replicas(2)
        .containers(List.of(ContainerProps.builder().image("shop/llm").build()))
        .build();

    app.synth();
  }
}
