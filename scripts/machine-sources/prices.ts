import { parse } from 'yaml';

/** One region's on-demand prices for Linux, in US dollars an hour. */
export interface PriceList {
  readonly region: string;
  /** `YYYY-MM-DD`. */
  readonly date: string;
  readonly prices: readonly (readonly [name: string, hourly: number])[];
}

/** The Go map that Karpenter falls back on, under a comment that says when it was taken and for which region. */
export function parseAwsPrices(source: string): PriceList {
  const [, date, region] = /generated at (\d{4}-\d\d-\d\d)\S* for (\S+)/.exec(source) ?? [];
  const ofRegion = source.split(`"${region}": {`)[1]?.split('}')[0] ?? '';
  const prices = Array.from(
    ofRegion.matchAll(/"([^"]+)": +([\d.]+)/g),
    ([, name, price]) => [name, Number(price)] as const,
  );
  return { region, date, prices };
}

interface GcpPricing {
  readonly about?: { readonly timestamp?: number };
  readonly compute?: { readonly instance?: Record<string, { readonly cost?: Record<string, { hour?: number }> }> };
}

/** The calculator's prices of every machine in every region. They include the GPUs that come with a series. */
export function parseGcpPrices(source: string): PriceList {
  const region = 'us-central1';
  const { about, compute }: GcpPricing = parse(source) ?? {};
  return {
    region,
    date: new Date(1000 * (about?.timestamp ?? 0)).toISOString().slice(0, 10),
    prices: Object.entries(compute?.instance ?? {}).map(([name, { cost }]) => [name, cost?.[region]?.hour ?? 0]),
  };
}
