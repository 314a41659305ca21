/** The frame of the report: its tabs, its caveats, and the view that the URL names. */
import type { FunctionComponent, JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { byWeight, faultsOf } from '../../faults.ts';
import { counted } from '../../standing.ts';
import { caveatsOf, type NamedRun, surveyOf } from '../../survey.ts';
import { AccuracyView } from './accuracy.tsx';
import { BackendView } from './backend.tsx';
import { CaseView } from './case.tsx';
import { CompareView } from './compare.tsx';
import { FindingView } from './finding.tsx';
import { FindingsView } from './findings.tsx';
import { Missing } from './layout.tsx';
import { Overview } from './overview.tsx';
import { VariationView } from './variation.tsx';
import { fragmentOf, type Settings, ViewContext } from './view.tsx';

const VIEWS = new Map<string, { tab?: string; Body: FunctionComponent }>([
  ['', { tab: 'Overview', Body: Overview }],
  ['findings', { tab: 'Findings', Body: FindingsView }],
  ['accuracy', { tab: 'Accuracy', Body: AccuracyView }],
  ['variation', { tab: 'Allowed differences', Body: VariationView }],
  ['compare', { tab: 'Compare', Body: CompareView }],
  ['backend', { Body: BackendView }],
  ['finding', { Body: FindingView }],
  ['case', { Body: CaseView }],
]);

function focusSearch(event: KeyboardEvent): void {
  const search = document.querySelector<HTMLElement>('input[type=search]');
  if (event.key !== '/' || !search || event.target === search) return;
  event.preventDefault();
  search.focus();
}

function useFragment(arrived: () => void): [URLSearchParams, (settings: Settings) => void] {
  const [fragment, setFragment] = useState(location.hash);
  // Both the state and the URL can lag behind this.
  const latest = useRef(fragment);
  const show = (next: string): void => {
    latest.current = next;
    setFragment(next);
  };
  useLayoutEffect(() => {
    const listening = new AbortController();
    const follow = (): void => {
      show(location.hash);
      arrived();
    };
    addEventListener('hashchange', follow, listening);
    addEventListener('keydown', focusSearch, listening);
    return () => listening.abort();
  }, []);
  const adjust = (settings: Settings): void => {
    show(fragmentOf(settings, new URLSearchParams(latest.current.slice(1))));
    try {
      history.replaceState(null, '', latest.current);
    } catch {
      // Safari allows 100 of these in 10 s. The URL catches up at a later change.
    }
  };
  return [new URLSearchParams(fragment.slice(1)), adjust];
}

function describeRun({ name, run }: NamedRun): string {
  const profile = run.profile ? `${run.profile} profile` : run.command;
  return `${name}: ${profile}, seed ${run.seed}, ${run.started.slice(0, 10)}, gpuconform ${run.tool}`;
}

export function Report({ runs }: { runs: readonly NamedRun[] }): JSX.Element {
  const main = useRef<HTMLElement>(null);
  const survey = useMemo(() => {
    const made = surveyOf(runs);
    return { ...made, faults: made.columns.flatMap(faultsOf).sort(byWeight) };
  }, [runs]);
  const caveats = useMemo(() => caveatsOf(runs), [runs]);
  const [params, adjust] = useFragment(() => {
    main.current!.focus({ preventScroll: true });
    scrollTo(0, 0);
  });
  const name = params.get('view') ?? '';
  const Body = VIEWS.get(name)?.Body ?? Missing;
  return (
    <ViewContext.Provider value={{ ...survey, params, adjust }}>
      <header class="top">
        <strong class="brand">gpuconform</strong>
        <nav aria-label="Views">
          {[...VIEWS].map(
            ([view, { tab }]) =>
              tab && (
                <a key={view} href={fragmentOf({ view })} aria-current={view === name ? 'page' : undefined}>
                  {tab}
                  {view === 'findings' && <span class="count">{survey.faults.length}</span>}
                </a>
              ),
          )}
        </nav>
      </header>
      <main ref={main} tabIndex={-1}>
        {caveats.map((caveat) => (
          <p key={caveat} class="notice" role="note">
            {caveat}
          </p>
        ))}
        <Body />
      </main>
      <footer>
        {runs.map((each) => (
          <p key={each.name}>{describeRun(each)}</p>
        ))}
        <p>
          {counted(survey.rows.size, 'case')}. WGSL is judged by a CPU reference of its specification, never
          by a vote.
        </p>
      </footer>
    </ViewContext.Provider>
  );
}
