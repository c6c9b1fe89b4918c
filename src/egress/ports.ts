/** The Fetch standard's "bad ports": mail, shells, DNS, chat and others that a request's bytes could confuse. */
const FETCH_BAD_PORTS = `0 1 7 9 11 13 15 17 19 20 21 22 23 25 37 42 43 53 69 77 79 87 95 101 102 103 104 109 110 111
  113 115 117 119 123 135 137 139 143 161 179 389 427 465 512 513 514 515 526 530 531 532 540 548 554 556 563 587 601
  636 989 990 993 995 1719 1720 1723 2049 3659 4045 4190 5060 5061 6000 6566 6665 6666 6667 6668 6669 6679 6697 10080`;

/** File sharing, remote desktops, databases, brokers and container control. */
const SERVICE_PORTS = `445 873 1433 1521 1883 2181 2375 2376 2379 2380 3306 3389 5432 5671 5672 5900 6379 9042 9092
  10250 11211 27017`;

const refused = new Set(`${FETCH_BAD_PORTS} ${SERVICE_PORTS}`.split(/\s+/).map(Number));

export function belongsToAnotherProtocol(port: number): boolean {
  return refused.has(port);
}
