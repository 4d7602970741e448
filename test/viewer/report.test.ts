import { expect } from 'vitest';
import { drawnProfile, optionsWith, reportOf } from '../support/profiles.ts';
import { copyProfile, hugeProfile, reportNamed } from '../support/samples.ts';
import { browserTest, containing, open, texts } from './browser.ts';

const { render } = await import('../../src/reports/html.ts');
const htmlOf = (report) => render(report, optionsWith());
const copyPage = (options) => open(htmlOf(reportOf(copyProfile())), options);
const SELECTED = '.selected .operation';

browserTest('the summary plots each case with its interval, and leads to the other cases', async () => {
  const html = htmlOf(reportOf(copyProfile(), copyProfile({ name: 'Copy.run(n: 400)', nsPerOp: 100 })));
  expect(html.length).toBeLessThan(100_000);
  const page = await open(html);
  const zero = (await page.locator('.length').first().boundingBox()).x;
  const [short, long] = await Promise.all((await page.locator('.interval').all()).map((mark) => mark.boundingBox()));
  expect((long.x - zero) / (short.x - zero)).toBeCloseTo(2, 1);
  expect(long.width / (long.x - zero)).toBeCloseTo(4 / 98, 2);
  await page.getByRole('link', { name: 'Copy.run(n: 400)' }).click();
  await texts(page, '.hero').toEqual(containing('100.0 ns/op ± 2.0'));
  await page.keyboard.press(',');
  await texts(page, 'h1').toEqual(['Copy.run(n: 200)']);
});

browserTest('a finding leads to its rows, and the address leads back to them', async () => {
  const page = await copyPage();
  await page.locator('.finding', { hasText: 'scalar-loop' }).click();
  await texts(page, '.marked .operation').toContain('mov byte [rcx+rax], dl');
  await page.getByText('r8d', { exact: true }).nth(1).click();
  await expect.poll(() => page.url(), { timeout: 20_000 }).toContain('row=12');
  await page.reload();
  await texts(page, SELECTED).toEqual(['inc r8d']);
});

browserTest('the listing shows loops, arrows and source, and lights each use of a register', async () => {
  const page = await copyPage({ hash: '#view=code&row=10' });
  await texts(page, '.caption').toEqual(['loop · 79.5% · 39.75 ns/op · 6 instructions']);
  await texts(page, '.selected .source').toEqual(['Bytes.get:3 statement3(); ← Copy.run:12']);
  await texts(page, '.details li').toEqual(['Bytes.get:3 statement3();', 'inlined at Copy.run:12 statement12();']);
  expect(await page.locator('.row .nesting').count()).toBe(6);
  const arrow = await page.locator('.arrows .back').boundingBox();
  const [top, bottom] = await Promise.all(
    ['24', '38'].map((label) => page.locator(`.label:text-is("${label}")`).boundingBox()),
  );
  expect(Math.abs(arrow.y - top.y - 6)).toBeLessThan(6);
  expect(Math.abs(arrow.y + arrow.height - bottom.y - 10)).toBeLessThan(6);
  await page.getByText('dl', { exact: true }).hover();
  await texts(page, '.code .lit').toEqual(['edx', 'dl']);
});

browserTest('jumps and calls can be clicked, and a jump opens the fold that it lands in', async () => {
  const page = await copyPage({ hash: '#view=code' });
  await texts(page, '.fold').toEqual(['⋯ 5 instructions', '⋯ 19 instructions']);
  await page.locator('.row', { hasText: 'jle' }).locator('.s-target').click();
  await texts(page, SELECTED).toEqual(['xor eax, eax']);
  await page.locator('.fold button').click();
  await texts(page, '.fold').toEqual([]);
  await page.locator('.row', { hasText: 'call' }).locator('.s-target').click();
  await texts(page, 'h1').toEqual(containing('Copy.check'));
  await page.goBack();
  await texts(page, SELECTED).toEqual(['call Copy.check']);
});

browserTest('the keyboard reaches everything', async () => {
  const page = await copyPage();
  const steps = [
    ['2', 'h1', containing('Copy.run')],
    ['n', SELECTED, ['movzx edx, byte [rdi+rax]']],
    ['n', SELECTED, ['mov byte [rcx+rax], dl']],
    ['p', SELECTED, ['movzx edx, byte [rdi+rax]']],
    ['G', SELECTED, ['jl 24']],
    ['Enter', SELECTED, ['mov eax, r8d']],
    ['k', SELECTED, ['mov r9, qword [rsp+8]']],
    ['Backspace', SELECTED, ['jl 24']],
    ['u', '.fold', []],
    [']', 'h1', containing('Copy.check')],
    ['3', '.current .name', ['Copy.check']],
    ['k', '.current .name', ['Copy.run']],
    ['4', '.frame', expect.arrayContaining(['main'])],
    ['ArrowDown', '.frame.current', ['main']],
    ['?', 'dialog[open] h2', ['Keys']],
    ['Escape', 'dialog[open]', []],
  ];
  for (const [key, selector, expected] of steps) {
    await page.keyboard.press(key);
    await texts(page, selector).toEqual(expected);
  }
});

browserTest('the function table searches and sorts', async () => {
  const page = await copyPage({ hash: '#view=functions' });
  await page.getByRole('button', { name: 'function' }).click();
  await texts(page, 'a .name').toEqual(['Copy.check', 'Copy.run', 'Harness.loop', 'main']);
  await page.getByRole('button', { name: 'total' }).click();
  await page.keyboard.type('/copy');
  await texts(page, 'a .name').toEqual(['Copy.run', 'Copy.check']);
  await texts(page, 'output').toEqual(['2 functions · 98.0% of the samples']);
  await page.keyboard.press('Enter');
  await texts(page, 'h1').toEqual(containing('Copy.run'));
});

browserTest('the flame graph is to scale, zooms, and leads to the listing', async () => {
  const page = await copyPage({ hash: '#view=flame' });
  const frame = page.locator('.frame', { hasText: 'Copy.check' });
  const fraction = async () =>
    (await frame.boundingBox()).width / (await page.locator('.frame.all').boundingBox()).width;
  expect(await fraction()).toBeCloseTo(0.18, 2);
  await page.getByRole('searchbox').fill('copy');
  await texts(page, 'output').toEqual(['98.0% of the samples']);
  await frame.click();
  await expect.poll(fraction, { timeout: 20_000 }).toBe(1);
  await frame.click();
  await texts(page, 'h1').toEqual(containing('Copy.check'));
});

browserTest('the theme follows the system, and can be switched', async () => {
  const page = await copyPage({ colorScheme: 'dark' });
  const red = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
  expect(await red()).toBeLessThan(50);
  await page.keyboard.press('t');
  expect(await red()).toBeGreaterThan(200);
});

browserTest('a hostile name is text in every view', async () => {
  const name = '</script><img src=x onerror=alert(1)>';
  const page = await open(htmlOf(reportNamed(name)));
  expect(await page.title()).toBe(`${name} · hotasm`);
  for (const [key, selector] of ['.hero h1', '.sidebar code', 'a .name', '.frame:not(.all)'].entries()) {
    await page.keyboard.press(`${key + 1}`);
    await page.waitForSelector(selector);
    expect(await page.locator('main').textContent()).toContain(name);
    expect(await page.locator('img').count()).toBe(0);
  }
});

browserTest('an address that names nothing, an empty profile and a failed run still give a page', async () => {
  await texts(await copyPage({ hash: '#view=code&case=9&fn=0&row=999&finding=77' }), 'h1').toEqual(
    containing('Copy.run'),
  );
  await texts(await copyPage({ hash: '#view=code&fn=99' }), '.empty').toEqual(['The profile has no such function.']);
  await texts(await open(htmlOf(reportOf(drawnProfile([]))), { hash: '#view=flame' }), '.empty').toEqual([
    'No samples.',
  ]);
  const failed = await open(htmlOf({ profiles: [], failures: [{ name: 'a', message: 'It threw.' }] }));
  await texts(failed, 'pre').toEqual(['It threw.']);
});

browserTest(
  '5,000 functions and 50,000 instructions need little CPU time and few elements',
  async () => {
    const page = await open(htmlOf(reportOf(hugeProfile(5000, 50_000))));
    const session = await page.context().newCDPSession(page);
    await session.send('Performance.enable', { timeDomain: 'threadTicks' });
    const cpuSeconds = async () =>
      (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'ThreadTime').value;
    const costOf = async (action) => {
      const before = await cpuSeconds();
      await action();
      expect(await page.evaluate(() => document.querySelectorAll('*').length)).toBeLessThan(3000);
      return (await cpuSeconds()) - before;
    };

    const load = await costOf(async () => {
      await page.evaluate(() => history.replaceState(null, '', '#view=code&row=49996'));
      await page.reload();
      await page.waitForSelector('.selected');
    });
    expect(load).toBeLessThan(1);
    await texts(page, '.row:has(+ .selected) .operation').toEqual(['mov eax, dword [rdi+0x270f]']);

    const FRAMES = 30;
    const scrolling = await costOf(() =>
      page.locator('.code-view .scroller').evaluate(async (scroller, frames) => {
        for (let frame = 0; frame < frames; frame++) {
          scroller.scrollTop -= 100;
          await new Promise(requestAnimationFrame);
        }
      }, FRAMES),
    );
    expect(scrolling / FRAMES).toBeLessThan(1 / 30);

    await page.locator('.minimap div').click();
    const middle = async () => Number(await page.locator('.line.row').first().getAttribute('data-line')) / 60_000;
    await expect.poll(middle, { timeout: 20_000 }).toBeCloseTo(0.5, 1);
    for (const [key, selector] of [
      ['3', 'a.record'],
      ['4', '.frame'],
    ]) {
      expect(await costOf(() => page.keyboard.press(key).then(() => page.waitForSelector(selector)))).toBeLessThan(1);
    }
  },
  180_000,
);
