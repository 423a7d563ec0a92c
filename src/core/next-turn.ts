/** Lets waiting events in. A timer would do, but browsers delay timers, by a second or more in a hidden tab. */
export function nextTurn(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

const LONGEST_TURN_MILLISECONDS = 200;

/** A pause for long work on the pane's thread to await often, as Excel restarts a pane that is blocked for 5 seconds. */
export function occasionalPause(): () => Promise<void> {
  let lastTurn = Date.now();
  return async () => {
    if (Date.now() - lastTurn < LONGEST_TURN_MILLISECONDS) return;
    await nextTurn();
    lastTurn = Date.now();
  };
}
