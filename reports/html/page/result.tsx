/** All that is known of one result. */
import type { JSX } from 'preact';
import type { Difference, Result } from '../../../harness/results/schema.ts';
import { RAN_AS_WRITTEN, wrongPhrase } from '../../summary.ts';
import { ErrorTable, Images } from './buffers.tsx';
import { Code } from './code.tsx';
import { Heads, Table } from './layout.tsx';

function DifferenceRow({ name, type, remark, inputs, allowed, actual }: Difference): JSX.Element {
  return (
    <tr>
      <th scope="row">
        <code>{name}</code>
        <small>{remark ? `${type}, ${remark}` : type}</small>
      </th>
      <td data-label="Inputs">
        {inputs.map((input) => (
          <div key={input.name}>
            <code>
              <span class="rest">{input.name} =</span> {input.value}
            </code>
          </div>
        ))}
      </td>
      <td data-label="Allowed">
        <code>{allowed}</code>
      </td>
      <td class="wrong" data-label="Actual">
        <code>{actual}</code>
      </td>
    </tr>
  );
}

export function ResultDetails({ result }: { result: Result }): JSX.Element {
  const { wrong, differences = [], message, native, batch, notes = [], seed } = result;
  const remarks = [
    wrong ? `${wrongPhrase(result)}.` : '',
    seed === undefined ? '' : `The seed was ${seed}.`,
    native ? RAN_AS_WRITTEN : '',
    batch ? `It fails only in a kernel shared by ${batch.length} cases.` : '',
    ...notes,
  ];
  return (
    <>
      {remarks.map((remark) => remark && <p key={remark}>{remark}</p>)}
      {result.errors?.length ? <ErrorTable errors={result.errors} /> : null}
      <Images images={result.images} state="as written" />
      {differences.length > 0 && (
        <Table look="values stacking" head={<Heads names={['Value', 'Inputs', 'Allowed', 'Actual']} />}>
          {differences.map(DifferenceRow)}
        </Table>
      )}
      {message && <Code text={message} />}
    </>
  );
}
