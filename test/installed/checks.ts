/** Runs the checks that the command line names, or all. They wait on registries a lot, so they run side by side. */
export async function runChecks(checks: Record<string, () => Promise<string>>): Promise<void> {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(checks);
  const results = await Promise.all(
    names.map(async (name) => {
      try {
        if (!Object.hasOwn(checks, name)) throw new Error(`the checks are ${Object.keys(checks).join(', ')}`);
        console.log(`ok ${name}: ${await checks[name]()} (${Math.round(process.uptime())} s)`);
        return true;
      } catch (error) {
        console.error(`FAILED ${name}: ${(error as Error).message}`);
        return false;
      }
    }),
  );
  const failed = results.filter((passed) => !passed).length;
  console.log(`${results.length - failed} passed, ${failed} failed`);
  if (failed > 0) process.exitCode = 1;
}
