// The screens, in the order of the menu.

import { Globe, History, MessageSquare, MonitorPlay, ShieldCheck, SquareTerminal } from "lucide-preact";
import { Activity } from "./screens/activity.jsx";
import { Approvals, PendingCount } from "./screens/approvals.jsx";
import { Browsers } from "./screens/browsers.jsx";
import { Chat } from "./screens/chat.jsx";
import { Console } from "./screens/console.jsx";
import { Live } from "./screens/live.jsx";

/**
 * @typedef {object} Screen
 * @property {string} name The first part of its route.
 * @property {string} title
 * @property {import("lucide-preact").LucideIcon} icon
 * @property {import("preact").ComponentType<{path: string[]}>} View It gets the rest of the route.
 * @property {import("preact").ComponentType} [Mark] Shown beside its title in the menu.
 */

/** @type {Screen[]} */
export const SCREENS = [
  { name: "live", title: "Live", icon: MonitorPlay, View: Live },
  { name: "chat", title: "Chat", icon: MessageSquare, View: Chat },
  { name: "approvals", title: "Approvals", icon: ShieldCheck, View: Approvals, Mark: PendingCount },
  { name: "browsers", title: "Browsers", icon: Globe, View: Browsers },
  { name: "activity", title: "Activity", icon: History, View: Activity },
  { name: "console", title: "Console", icon: SquareTerminal, View: Console },
];
