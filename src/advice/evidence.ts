import { GrowthForecast } from './growth-forecast';
import { KnownLabels, labelsOfNodes } from './known-labels';
import { findHosts, Host } from './room';
import { Analysis } from '../analysis/analysis';
import { memo } from '../kube/collections';
import { PodSet } from '../simulation/pod-set';

/** What hints and fixes derive from one analysis. Each fact is worked out when it is first needed. */
export class Evidence {
  private forecast?: GrowthForecast;
  private readonly hosts = new Map<PodSet, Host[]>();
  private knownNodeLabels?: KnownLabels;
  private knownPodLabels?: KnownLabels;

  constructor(private readonly analysis: Analysis) {}

  public get growth(): GrowthForecast {
    return (this.forecast ??= new GrowthForecast(this.analysis));
  }

  public hostsOf(set: PodSet): readonly Host[] {
    return memo(this.hosts, set, () => findHosts(set, this.analysis.simulation));
  }

  public get nodeLabels(): KnownLabels {
    return (this.knownNodeLabels ??= labelsOfNodes(this.analysis.model));
  }

  public get podLabels(): KnownLabels {
    return (this.knownPodLabels ??= new KnownLabels(this.analysis.model.workloads.map(({ labels }) => labels)));
  }
}
