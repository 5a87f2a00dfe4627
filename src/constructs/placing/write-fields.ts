import { contradiction, contradictsWritten, namesOf, PlacingProblem } from './contradiction';
import { Editor } from './editor';
import { distinct } from './json';
import { DIRECT, having, StatedWish } from './wish';
import { writeGpuClaim } from './write-gpu-claim';
import { own } from '../../kube/labels';
import { valueAt, withValue } from '../../kube/objects';
import { amountOf } from '../../kube/quantity';
import { Container, UpdateStrategy } from '../../kube/types';
import { DEFAULT_UPDATE_LIMIT } from '../../workloads/kinds/deployment';

export function writePriority(editor: Editor, wishes: readonly StatedWish[]): void {
  const wanted = having('priorityClassName', wishes);
  if (wanted.length === 0) return;
  const names = distinct(wanted.map(({ priorityClassName }) => priorityClassName));
  if (names.length > 1) contradiction(wanted, `they name the priority classes ${names.join(' and ')}`);
  const written = editor.read<string>('priorityClassName');
  if (!written) {
    editor.write(['priorityClassName'], names[0], wanted);
  } else if (written !== names[0] && wanted[0].nearness === DIRECT) {
    contradictsWritten(wanted, 'priorityClassName', `it is ${written}, not ${names[0]}`);
  }
}

/** Only the limit is written. The API server makes it the request, and refuses a request that differs. */
export function writeGpus(editor: Editor, wishes: readonly StatedWish[]): void {
  const wanted = having('gpus', wishes);
  if (wanted.length === 0) return;
  const asked = distinct(wanted.map(({ gpus }) => gpus));
  if (asked.length > 1) {
    contradiction(wanted, `they ask for ${asked.map(({ count, resource }) => `${count} ${resource}`).join(' and ')}`);
  }
  const [{ resource, count, container, claim }] = asked;

  // A custom resource may have no list of containers, and only a field for the resources of one.
  const { ofOperator, part } = editor.target;
  const containers =
    ofOperator || !editor.canWrite('containers')
      ? (part.template.spec?.containers ?? [])
      : editor.list<Container>('containers');
  const held = ({ resources }: Container): number =>
    amountOf(resource, own(resources?.limits, resource) ?? own(resources?.requests, resource));
  const holder = containers.find((candidate) => held(candidate) > 0);
  const chosen =
    container === undefined ? (holder ?? containers[0]) : containers.find(({ name }) => name === container);
  if (!chosen) {
    const known = containers.map(({ name }) => name).join(', ') || 'none';
    throw new PlacingProblem(
      `${namesOf(wanted)} finds no container ${container === undefined ? 'to give GPUs to' : JSON.stringify(container)}. It has ${known}`,
    );
  }
  if (claim && held(chosen) === 0) {
    writeGpuClaim(editor, containers.indexOf(chosen), wanted);
  } else if (!claim && (held(chosen) === 0 || held(chosen) === count)) {
    editor.write(['containers', `${containers.indexOf(chosen)}`, 'resources', 'limits', resource], count, wanted);
  } else if (wanted[0].nearness === DIRECT) {
    contradictsWritten(
      wanted,
      'resources',
      `container ${chosen.name} asks for ${held(chosen)} ${resource}, ${claim ? 'and the GPUs of its pools are claimed through DRA' : `not ${count}`}`,
    );
  }
}

/**
 * Takes the surge out of a strategy that is left at its default, which cdk8s-plus writes out.
 * With no surge the controller rounds `maxUnavailable` up to one pod, so this holds at any number of replicas.
 */
export function writeStrategy(editor: Editor, wishes: readonly StatedWish[]): void {
  const { role, fields, update } = editor.target.part;
  const path = fields.updateLimits;
  if (!path || role !== 'replicated' || !wishes.some(({ noSurge }) => noSurge)) return;
  const limits = valueAt(editor.manifest, path) as UpdateStrategy['rollingUpdate'];
  // Where the update is not known to roll, writing the limits would choose a strategy for the user.
  if (update?.style !== 'rolling' && limits === undefined) return;
  const isDefault = (value: unknown) => (value ?? DEFAULT_UPDATE_LIMIT) === DEFAULT_UPDATE_LIMIT;
  if (!isDefault(limits?.maxSurge) || !isDefault(limits?.maxUnavailable)) return;
  editor.manifest = withValue(
    withValue(editor.manifest, [...path, 'maxSurge'], 0),
    [...path, 'maxUnavailable'],
    DEFAULT_UPDATE_LIMIT,
  );
}
