import { cloudOfName } from './lookup';
import { Cloud } from './machine-type';

/** What a cloud asks for a Linux machine on demand, in one region. */
export interface ListPrice {
  readonly cloud: Cloud;
  /** In US dollars. */
  readonly hourly: number;
  readonly region: string;
  /** `YYYY-MM-DD`. */
  readonly date: string;
}

/** `ROWS` has a line for each machine: its name and its price. */
type PriceTable = Readonly<Record<'REGION' | 'DATE' | 'ROWS', string>>;

/* eslint-disable @typescript-eslint/no-require-imports -- a table is loaded only when it is used */
const TABLES: Partial<Record<Cloud, () => PriceTable>> = {
  aws: () => require('./tables/aws-prices'),
  gcp: () => require('./tables/gcp-prices'),
};
/* eslint-enable @typescript-eslint/no-require-imports */

export function listPriceOf(machineName: string): ListPrice | undefined {
  const cloud = cloudOfName(machineName);
  const table = TABLES[cloud]?.();
  const [, rest] = table?.ROWS.split(`\n${machineName} `) ?? [];
  return table && rest ? { cloud, hourly: parseFloat(rest), region: table.REGION, date: table.DATE } : undefined;
}
