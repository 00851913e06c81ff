// Shows the answer to "Import from SFTP now" as soon as a worker has given it.
import { wait } from "../jobs/follow.js";

async function isWaiting() {
  try {
    return (await (await fetch("?progress")).json()).waiting;
  } catch {
    return true; // the server may be restarting
  }
}

for (let pause = 150; await isWaiting(); pause = Math.min(pause * 1.5, 3000)) await wait(pause);
location.reload();
