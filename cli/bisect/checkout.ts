/** The user's git checkout, which is lent for builds and handed back as it was. */
import { execa } from 'execa';
import { InputError } from '../../harness/kernel/errors.ts';

/** Detached, so that Ctrl-C cannot stop git halfway through a checkout. */
async function gitWith(input: string, ...args: string[]): Promise<string> {
  const { failed, stdout, stderr, shortMessage } = await execa('git', args, {
    reject: false,
    input,
    detached: true,
  });
  if (failed) throw new InputError(`git ${args[0]} failed: ${stderr || shortMessage}`);
  return stdout;
}

const git = (...args: string[]): Promise<string> => gitWith('', ...args);

const lines = (text: string): string[] => text.split('\n').filter(Boolean);

function commitOf(name: string): Promise<string> {
  return git('rev-parse', '--verify', '--end-of-options', `${name}^{commit}`).catch(() => {
    throw new InputError(`--git: there is no commit "${name}"`);
  });
}

/** `descendants` leaves out the branches that forked before every cleared commit. */
export type Reach = 'all' | 'descendants';

export class Checkout {
  /** `home` is what `git switch` takes to come back. */
  private constructor(private readonly home: readonly string[]) {}

  /** That of the working directory. Throws `InputError` if it has changes that a build could destroy. */
  static async open(): Promise<Checkout> {
    const changes = await git('status', '--porcelain', '--untracked-files=no');
    if (changes) throw new InputError(`the checkout has changes; commit or stash them first\n${changes}`);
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
  async suspects(last: string, cleared: readonly string[], reach: Reach): Promise<string[]> {
    const listed = await git(
      'rev-list',
      '--bisect-all',
      ...(reach === 'descendants' ? ['--ancestry-path'] : []),
      last,
      ...cleared.map((commit) => `^${commit}`),
      '--',
    );
    return lines(listed).map((line) => line.split(' ')[0]!);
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
    const diff = (...form: string[]): Promise<string> =>
      git('diff', ...form, '--no-relative', '--no-renames', '--ignore-submodules', 'HEAD', '--');
    const patch = await diff('--binary', '--no-color', '--no-ext-diff');
    if (!patch) return patch;
    // Not `reset --hard`, which also undoes the user's edits to files that are marked `assume-unchanged`.
    const paths = (await diff('--name-only', '-z')).split('\0').filter(Boolean);
    await gitWith(
      paths.map((path) => `:(top,literal)${path}`).join('\0'),
      ...[
        'restore',
        '--source=HEAD',
        '--staged',
        '--worktree',
        '--pathspec-from-file=-',
        '--pathspec-file-nul',
      ],
    );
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
