import type { Table } from "../../bash/program.ts";
import { readArguments } from "../../bash/tracing/command.ts";
import { anyText } from "../../bash/unknowns.ts";
import { hasOption, valuesOf } from "../../bash/usage.ts";
import { type Rule, unlessDryRun, when } from "./finding.ts";

const losesData = /\b(drop|truncate|delete|update)\s/i;
const addsData = /\b(insert|alter|create|grant|revoke|merge|call|replace)\s|\\i\s|\bsource\s|\bcopy\s\S+\sfrom\b/i;

function withoutStrings(sql: string): string {
  return sql.replace(/'[^']*'/g, "''").replace(/\bshow create\b/gi, "show");
}

/** Statements from a file cannot be seen, and are seldom only queries. */
const sqlClient: Rule = ({ args, input }) => {
  const parsed = readArguments(args, "-c -e -f --command --execute --query --file");
  const sql = withoutStrings([...args, input].join("\n"));
  const isUnseen =
    hasOption(parsed, "-f --file") || [input, ...valuesOf(parsed, "-c -e --command --execute")].includes(anyText);
  return when(isUnseen || losesData.test(sql) || addsData.test(sql), "changesService");
};

/** Such a database is a file, and filling one is ordinary work. */
const embedded: Rule = ({ args, input }) =>
  when(!args.includes(":memory:") && losesData.test(withoutStrings([...args, input].join("\n"))), "changesService");

const redis: Rule = ({ args, input }) => {
  const request = readArguments(args, "-h -p -a -n -u --pattern --user", true).operands.join(" ") || input;
  const reads =
    /^(\w?get\w{0,5}|keys|\w?scan|ping|info|type|p?ttl|exists|dbsize|\w{1,3}len|\wrange|smembers|\wcard|monitor|config get|client list)\b/i;
  return when(
    request.split("\n").some((line) => line !== "" && !reads.test(line)),
    "changesService",
  );
};

const mongo: Rule = ({ args, input }) => {
  const writes = /\.(drop|delete|remove|insert|update|replace|create|rename|bulkWrite|findOneAnd|findAndModify)\w*\(/;
  return when(
    input === anyText || [...args, input].some((text) => writes.test(text) || text.endsWith(".js")),
    "changesService",
  );
};

const migrator: Rule = unlessDryRun(({ args }) => {
  const words = readArguments(args).operands.flatMap((operand) => operand.split(":"));
  const has = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));
  const onlyWritesFiles =
    has(/^(status|diff|make|generate|create|new|list|show|revision)$/) || args.includes("--create-only");
  const migrates = has(
    /^(migrate|push|seed|execute|upgrade|downgrade|up|down|reset|drop|rollback|run|revert|redo|clean|update|apply|sync)$/,
  );
  return when(migrates && !onlyWritesFiles, "changesService");
});

export const databaseRules: Table<Rule> = {
  "psql mysql mariadb sqlcmd clickhouse-client cockroach cqlsh snowsql bq": sqlClient,
  "sqlite3 duckdb": embedded,
  "redis-cli valkey-cli": redis,
  "mongo mongosh": mongo,
  "dropdb dropuser createdb pg_restore mongorestore mongoimport mysqladmin": unlessDryRun(({ args }) =>
    when(!args.some((arg) => /^(ping|status|--list)$/.test(arg)), "changesService"),
  ),
  "prisma drizzle-kit knex sequelize sequelize-cli typeorm alembic flask flyway liquibase dbmate goose diesel sqlx atlas":
    migrator,
};
