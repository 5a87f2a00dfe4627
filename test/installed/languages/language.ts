import { Folder } from '../folder';

export interface Language {
  /** The folder of its quick start in examples/, and the file there that holds the app. */
  readonly example: string;
  readonly mainFile: string;
  /** Builds the binding in `packages`, and makes it the one that the app uses. */
  install(app: Folder, packages: Folder): Promise<void>;
  lint(app: Folder): Promise<void>;
}
