/** The user's git checkout, which is lent for builds and handed back as it was. */
import { execa } from 'execa';
import { InputError } from '../../harness/kernel/errors.ts';

/** Detached, so that Ctrl-C cannot stop git halfway through a checkout. */
async function git(...args: string[]): Promise<string> {
  const { failed, stdout, stderr, shortMessage } = await execa('git', args, {
    reject: false,
    stdin: 'ignore',
    detached: true,
  });
  if (failed) throw new InputError(`git ${args[0]} failed: ${stderr || shortMessage}`);
  return stdout;
}

const lines = (text: string): string[] => text.split('\n').filter(Boolean);

function commitOf(name: string): Promise<string> {
  return git('rev-parse', '--verify', '--end-of-options', `${name}^{commit}`).catch(() => {
    throw new InputError(`--git: there is no commit "${name}"`);
  });
}

export class Checkout {
  /** `home` is what `git switch` takes to come back. */
  private constructor(private readonly home: readonly string[]) {}

  /** That of the working directory. Throws `InputError` if it has changes that a build could destroy. */
  static async open(): Promise<Checkout> {
    const changes = await git('status', '--porcelain', '--untracked-files=no');
    if (changes)
      throw new InputError(
        `the checkout has changes; commit or stash them first, or for a submodule that an earlier search moved, run git submodule update\n${changes}`,
      );
    const branch = await git('branch', '--show-current');
    return new Checkout(branch ? [branch] : ['--detach', await commitOf('HEAD')]);
  }

  async ends(older: string, newer: string): Promise<[string, string]> {
    const [first, last] = [await commitOf(older), await commitOf(newer)];
    if (first === last || (await git('rev-list', '--max-count=1', first, `^${last}`)))
      throw new InputError(`--git: ${older} does not come before ${newer}`);
    return [first, last];
  }

  /** The ancestors of `last` that are none of `cleared`'s. Those that halve the rest best come first. */
  async suspects(last: string, cleared: readonly string[]): Promise<string[]> {
    const listed = await git(
      'rev-list',
      '--bisect-all',
      last,
      ...cleared.map((commit) => `^${commit}`),
      '--',
    );
    return lines(listed).map((line) => line.split(' ')[0]!);
  }

  /** The commits up to `newer` that descend from `older`. */
  async descendants(older: string, newer: string): Promise<Set<string>> {
    return new Set(lines(await git('rev-list', '--ancestry-path', newer, `^${older}`, '--')));
  }

  async parents(commits: readonly string[]): Promise<string[]> {
    return lines(await git('rev-parse', ...commits.map((commit) => `${commit}^@`)));
  }

  describe(commit: string): Promise<string> {
    return git('log', '--max-count=1', '--no-show-signature', '--format=%h %s', commit, '--');
  }

  /** Throws `InputError` rather than overwrite an untracked or ignored file. */
  async visit(commit: string): Promise<void> {
    await git('switch', '--quiet', '--no-overwrite-ignore', '--detach', commit);
  }

  /** Undoes what a build did to tracked files, and gives that as a patch. */
  async clean(): Promise<string> {
    const patch = await git(
      'diff',
      '--binary',
      '--no-color',
      '--no-ext-diff',
      '--no-relative',
      '--ignore-submodules',
      'HEAD',
      '--',
    );
    // Not `reset --hard`, which also undoes the user's edits to files that are marked `assume-unchanged`.
    await git('add', '--update');
    await git('reset', '--quiet', '--merge');
    return patch;
  }

  /** Gives what the user must do, if git cannot go back. */
  restore(): Promise<string | undefined> {
    return git('switch', '--quiet', ...this.home).then(
      () => undefined,
      (error: InputError) => `${error.message}\nThen go back with: git switch ${this.home.join(' ')}`,
    );
  }
}
