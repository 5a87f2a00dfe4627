/**
 * Arguments: what the app uses of the library; `app` or `charts`, to synthesize it whole or chart by chart; the number
 * of charts, and of Deployments in each; and a folder. A check that fails ends the process.
 */

import { join } from 'node:path';
import { Testing } from 'cdk8s';
import { buildApp, Uses } from './app';

const [uses, how, chartCount, deploymentsEach, folder] = process.argv.slice(2);
const { app, charts } = buildApp(uses as Uses, Number(chartCount), Number(deploymentsEach), join(folder, 'dist'));
if (how === 'app') app.synth();
else charts.forEach((chart) => Testing.synth(chart));
