import { Placeholder } from './find';
import { Decoded, FieldError } from '../../kube/api-server';
import { formatPath } from '../../kube/api-server/wording';
import { KubeObject } from '../../kube/types';
import { listed } from '../../kube/wording';
import { Remarks } from '../remarks';

const TEMPLATE_LABELS = 'spec.template.metadata.labels';

/** Reports the placeholders, in place of the errors that only their absence causes. */
export function excusing(
  placeholders: readonly Placeholder[],
  decoded: Decoded<KubeObject>,
  index: number,
  { unverified }: Remarks,
): Decoded<KubeObject> {
  if (placeholders.length === 0) return decoded;
  const fields = placeholders.map(({ path }) => formatPath(path));
  // A template's labels are refused if the selector does not match them.
  const unknown = fields.some((each) => each.startsWith('spec.selector.')) ? [...fields, TEMPLATE_LABELS] : fields;
  const stands = ({ field }: FieldError): boolean =>
    !unknown.some((each) => each === field || ['.', '['].some((step) => each.startsWith(field + step)));
  const [errors, podErrors] = [decoded.errors.filter(stands), decoded.podErrors.filter(stands)];
  const isLost = errors.length + podErrors.length < decoded.errors.length + decoded.podErrors.length;
  const named = listed(placeholders.map(({ text }, at) => `${fields[at]} (${text})`));
  unverified.push({
    index,
    field: fields[0],
    message: `Placeholders are filled in later, so the check does not know ${named}. It ${isLost ? 'leaves the object out' : 'assumes values that fit'}. To check the real ones, pipe the manifest through flux envsubst.`,
  });
  return { ...decoded, errors, podErrors };
}
