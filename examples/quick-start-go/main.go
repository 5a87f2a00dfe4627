// Command quick-start synthesizes three pools and two workloads.
package main

import (
	"github.com/aws/jsii-runtime-go"
	placement "github.com/cdk8s-placement/cdk8s-placement-go/cdk8splacement"
	"github.com/cdk8s-team/cdk8s-core-go/cdk8s/v2"
	kplus "github.com/cdk8s-team/cdk8s-plus-go/cdk8splus28/v2"
)

func main() {
	defer jsii.Close()

	app := cdk8s.NewApp(nil)
	cluster := placement.NewCluster(app, jsii.String("prod"), &placement.ClusterProps{
		Zones: jsii.Strings("eu-west-1a", "eu-west-1b", "eu-west-1c"),
	})
	memory := cdk8s.Size_Gibibytes(jsii.Number(32))
	machine := placement.Machine_Sized(&placement.SizedMachineProps{Cpu: jsii.Number(8), Memory: memory})
	gpuMachine := placement.Machine_Sized(&placement.SizedMachineProps{Cpu: jsii.Number(8), Memory: memory, Gpus: jsii.Number(1)})
	placement.NewNodePool(cluster, jsii.String("general"), &placement.NodePoolProps{
		Machine:  machine,
		MinNodes: jsii.Number(3),
		MaxNodes: jsii.Number(9),
	})
	redisNodes := placement.NewDedicatedNodePool(cluster, jsii.String("redis"), &placement.DedicatedNodePoolProps{
		Machine:  machine,
		MinNodes: jsii.Number(3),
		Labels:   &map[string]*string{"disktype": jsii.String("ssd")},
	})
	gpuNodes := placement.NewGpuNodePool(cluster, jsii.String("a10g"), &placement.GpuNodePoolProps{
		Machine:  gpuMachine,
		MinNodes: jsii.Number(0),
		MaxNodes: jsii.Number(2),
	})

	shop := cdk8s.NewChart(app, jsii.String("shop"), nil)
	redis := kplus.NewStatefulSet(shop, jsii.String("redis"), &kplus.StatefulSetProps{
		Replicas:   jsii.Number(3),
		Containers: &[]*kplus.ContainerProps{{Image: jsii.String("shop/redis"), PortNumber: jsii.Number(6379)}},
	})
	placement.NewRunOn(redis, jsii.String("Pool"), &placement.RunOnProps{Pools: &[]placement.INodePool{redisNodes}})
	placement.NewSpreadAcrossZones(redis, jsii.String("Zones"), nil)
	placement.NewGpuWorkload(shop, jsii.String("llm"), &placement.GpuWorkloadProps{
		Pools:      &[]placement.INodePool{gpuNodes},
		Gpus:       jsii.Number(1),
		Replicas:   jsii.Number(2),
		Containers: &[]*kplus.ContainerProps{{Image: jsii.String("shop/llm")}},
	})

	app.Synth() // panics if something cannot land
}
