/** Node exits with 0 once nothing is left to wait for, even if the work never ended. That must not pass for success. */
export function runToEnd(work: () => Promise<unknown>): void {
  const stalled = (): void => {
    console.error('dx stalled with nothing left to wait for. Run it again to resume, and please report this.');
    process.exitCode = 1;
  };
  process.once('beforeExit', stalled);
  void work().then(() => process.off('beforeExit', stalled));
}
