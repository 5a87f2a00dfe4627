module example.com/quick-start

go 1.25

require (
	// cdk8splus28 does not compile with constructs 10.5 or later.
	github.com/aws/constructs-go/constructs/v10 v10.3.0
	github.com/aws/jsii-runtime-go v1.143.0
	github.com/cdk8s-placement/cdk8s-placement-go/cdk8splacement v1.0.0
	github.com/cdk8s-team/cdk8s-core-go/cdk8s/v2 v2.70.0
	github.com/cdk8s-team/cdk8s-plus-go/cdk8splus28/v2 v2.5.6
)
