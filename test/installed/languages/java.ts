import { homedir } from 'node:os';
import { join } from 'node:path';
import { generateBinding } from './generate';
import { Language } from './language';
import { Folder } from '../folder';

/** Keeps what is built here out of the user's own repository, and what is downloaded for the next run. */
const REPOSITORY = join(homedir(), '.cache', 'cdk8s-placement', 'maven');
const MAVEN_OPTS = `-Dmaven.repo.local=${REPOSITORY} -XX:TieredStopAtLevel=1 -XX:+UseSerialGC`;

const maven = (folder: Folder, ...goals: string[]) => folder.run('mvn', '--batch-mode', '--quiet', ...goals);

/** Builds a binding's jar against the versions that the app pins, and installs it. */
async function installJar(binding: Folder, app: Folder): Promise<void> {
  const [pins] = /<dependencyManagement>.*<\/dependencyManagement>/s.exec(app.read('pom.xml'))!;
  binding.replace('pom.xml', /<dependencies>.*?<\/dependencies>/s, `$&${pins}`);
  binding.replace('pom.xml', /<version>[[(].*?<\/version>(?=.*<dependencyManagement>)/gs, '');
  // The `install` phase would also build the Javadoc.
  await maven(binding, 'compile', 'jar:jar', 'install:install');
}

export const java: Language = {
  example: 'quick-start-java',
  mainFile: 'src/main/java/com/example/Main.java',

  async install(app, packages) {
    app.env.MAVEN_OPTS = packages.env.MAVEN_OPTS = `${process.env.MAVEN_OPTS ?? ''} ${MAVEN_OPTS}`;
    // Not every mirror of Maven Central has cdk8s-plus-28.
    for (const name of ['cdk8s-plus-28', 'cdk8s-placement']) {
      await installJar(await generateBinding('java', name, packages), app);
    }
  },

  async lint(app) {
    await maven(app, 'checkstyle:check');
  },
};
