// Desktop notifications, for trouble that appears while the person is looking elsewhere.
import { taskRef } from "../format.js";
import { replaying, store, watch } from "../model/store.js";
import { select } from "../model/url.js";
import { notifying } from "../shell/preferences.js";
import { STATES, lookOf, needsAttention } from "../states.js";
import { isolated } from "../text-direction.js";
import { toast } from "../ui/notices.js";

/** @import { Change } from "../model/task-map.js" */
/** @import { Task } from "../types.js" */

const allowed = () => globalThis.Notification?.permission === "granted";
export const notificationsOn = () => Boolean(notifying.value) && allowed();

export async function toggleNotifications() {
  if (notificationsOn()) return void (notifying.value = null);
  notifying.value = null;
  await globalThis.Notification?.requestPermission();
  if (allowed()) notifying.value = "on";
  else toast("This browser does not allow notifications here. Change that in its site settings.");
}

/** @param {Task | undefined} task */
const troubleOf = (task) =>
  task && (needsAttention(task) || task.state === "invalid") && lookOf(task);

/** @param {Change[] | null} changes A whole change gets one notification, which names its cause. */
function announce(changes) {
  if (!changes || !notificationsOn() || replaying.peek() || document.hasFocus()) return;
  const fresh = changes.flatMap(({ before, after }) =>
    after && troubleOf(after) && troubleOf(after) !== troubleOf(before) ? [after] : [],
  );
  const task = fresh.find(({ stuck }) => !stuck) ?? fresh[0];
  if (!task) return;
  const more = fresh.length > 1 ? `, and ${fresh.length - 1} more` : "";
  const notification = new Notification(`${STATES[lookOf(task)].word}: ${isolated(task.subject)}`, {
    body: `${taskRef(task.id)} in ${store.peek()?.title}${more}`,
    tag: `${store.peek()?.name}/${task.id}`,
  });
  notification.onclick = () => {
    focus();
    select([task.id]);
  };
}

watch(announce);
