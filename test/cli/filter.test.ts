import { expect, test } from 'vitest';
import { filtered } from '../../src/cli/report.ts';
import { blankProfile } from '../../src/model/blank.ts';

const profileOf = (name, method) => ({ ...blankProfile(name, 'run'), benchmark: { method } });
const report = {
  profiles: [profileOf('Copy.Loop(n: 1.5)', 'Copy.Loop'), profileOf('Copy.Span(n: 1.5)', 'Copy.Span')],
  failures: [{ name: 'Copy.Loop(n: 2.5)', message: 'It threw.' }],
};

test.each(['loop', 'Copy.Loop', 'Copy.Loop(*)'])(
  '--filter %s keeps the cases that run takes, failed ones too',
  (glob) => {
    const { profiles, failures } = filtered(report, glob);
    expect([...profiles, ...failures].map(({ name }) => name)).toEqual(['Copy.Loop(n: 1.5)', 'Copy.Loop(n: 2.5)']);
  },
);
