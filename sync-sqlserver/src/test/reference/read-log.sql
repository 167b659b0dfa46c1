set quoted_identifier on
GO

if exists (select 1 from sys.databases
    where name = db_name() and is_read_committed_snapshot_on = 1)
  or exists (select 1 from sys.dm_exec_sessions
    where session_id = @@spid and transaction_isolation_level = 5)
select "l".entry_id, "l"."operation", "l"."written_at", case when "l"."operation" = 0 then 1 when exists (select 1 "one" from "sales"."Order Lines" "t" where ("t"."code" = "l"."key_1" and cast("t"."code" as nvarchar(max)) collate Latin1_General_BIN2 = cast("l"."key_1" as nvarchar(max)) collate Latin1_General_BIN2 and datalength("t"."code") = datalength("l"."key_1"))) then 1 else 0 end, cast("l"."key_1" as nvarchar(10)), "l"."old_2" from "tidemark"."log_orderlines_7" "l" order by "l"."key_1";
else
select "l"."entry_id", "l"."operation", "l"."written_at", case when "l"."operation" = 0 then 1 when exists (select 1 from "sales"."Order Lines" as "t" with (forceseek, readcommittedlock) where ("t"."code" = "l"."key_1" and cast("t"."code" as nvarchar(max)) collate Latin1_General_BIN2 = cast("l"."key_1" as nvarchar(max)) collate Latin1_General_BIN2 and datalength("t"."code") = datalength("l"."key_1"))) then 1 else 0 end, cast("l"."key_1" as nvarchar(10)), "l"."old_2"
from "tidemark"."log_orderlines_7" as "l" with (readpast, rowlock)
where case when exists (select 1 from "sales"."Order Lines" as "t" with (forceseek, readpast, rowlock) where "t"."code" = "l"."key_1") then 1 when exists (select 1 from "sales"."Order Lines" as "t" with (forceseek, nolock) where "t"."code" = "l"."key_1") then 0 else 1 end = 1
order by "l"."key_1";
GO
