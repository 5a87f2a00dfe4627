import { github, Project } from 'projen';

/** The workflow only provides toolchains. What is checked is in `.ci/run`, which runs anywhere. */
export function addCiWorkflow(project: Project): void {
  const workflow = new github.GitHub(project, { mergify: false, pullRequestLint: false }).addWorkflow('ci');
  workflow.on({ push: { branches: ['main'] }, pullRequest: {} });
  workflow.addJob('check', {
    runsOn: ['ubuntu-24.04'],
    timeoutMinutes: 60,
    permissions: { contents: github.workflows.JobPermission.READ },
    steps: [
      { uses: 'actions/checkout@v5', with: { 'persist-credentials': false } },
      { uses: 'actions/setup-node@v5', with: { 'node-version': '20' } },
      { uses: 'actions/setup-python@v6', with: { 'python-version': '3.11' } },
      { uses: 'actions/setup-go@v6', with: { 'go-version': '1.26', 'cache-dependency-path': '**/go.sum' } },
      { uses: 'actions/setup-java@v5', with: { distribution: 'temurin', 'java-version': '17' } },
      { uses: 'mamba-org/setup-micromamba@v2' },
      // Before 11, `npm pack --ignore-scripts` runs the `prepare` script all the same.
      { run: 'npm install --global npm@11' },
      { run: 'bash .ci/run' },
    ],
  });
}
