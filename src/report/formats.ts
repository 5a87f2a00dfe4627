import { formatHtml } from './html';
import { formatJson } from './json';
import { formatSarif, SarifOptions } from './sarif';
import { TextOptions } from './terminal';
import { formatReport } from './whole-text';
import { Look } from '../analysis/analysis';
import { PlacementReport } from '../api/report';
import { withSurvey } from '../engine/survey';

export const FORMATS = ['text', 'json', 'sarif', 'html'] as const;

export type Format = (typeof FORMATS)[number];

export interface FormatOptions extends TextOptions, SarifOptions {
  readonly clusterName: () => string;
}

/** Runs one check, and gives its report in each format. Only a page costs more than the check. */
export function formatCheck(
  check: (look?: Look) => PlacementReport,
  formats: readonly Format[],
  options: FormatOptions,
): { report: PlacementReport; texts: string[] } {
  const { report, survey } = formats.includes('html') ? withSurvey(check) : { report: check(), survey: undefined };
  const writers: Record<Format, () => string> = {
    text: () => formatReport(report, options),
    json: () => formatJson(report),
    sarif: () => formatSarif(report, options),
    html: () => formatHtml(report, survey!, options.clusterName()),
  };
  return { report, texts: formats.map((format) => writers[format]()) };
}
