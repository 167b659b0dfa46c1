set quoted_identifier on
GO

if schema_id(N'tidemark') is null exec (N'create schema "tidemark" authorization dbo')
GO

create table "tidemark"."log_orderlines_7" (
  "operation" smallint not null,
  "written_at" bigint not null,
  "key_1" varchar(1700) collate Latin1_General_CI_AS /* code page 1252 */ null,
  "old_2" int null,
  "entry_id" uniqueidentifier not null default newsequentialid() primary key
)
GO

alter table "tidemark"."log_orderlines_7" set (lock_escalation = disable)
GO

drop trigger if exists "sales"."tidemark_orderlines_7_insert"
GO

drop trigger if exists "sales"."tidemark_orderlines_7_update"
GO

drop trigger if exists "sales"."tidemark_orderlines_7_delete"
GO

drop table if exists "tidemark"."guard_orderlines_7"
GO

declare @drop nvarchar(max) = N'';
while @drop is not null begin
  set @drop = (
    select top (1) N'drop procedure ' + quotename(N'tidemark') + N'.' + quotename(name)
    from sys.procedures where schema_id = schema_id(N'tidemark') and left(name, 24) = N'orderlines_b4858c783926_');
  if @drop is not null exec (@drop);
end
GO

if not exists (
  select 1 from sys.columns where object_id = object_id(N'"tidemark"."log_orderlines_7"') and name = N'key_1'
    and type_name(user_type_id) = N'varchar' and collation_name = N'Latin1_General_CI_AS')
  exec (N'alter table "tidemark"."log_orderlines_7" alter column "key_1" varchar(1700) collate Latin1_General_CI_AS /* code page 1252 */')
GO

create trigger "sales"."tidemark_orderlines_7_insert" on "sales"."Order Lines" after insert as
set nocount on;
set rowcount 0;
if cast(session_context(N'tidemark_muted') as int) in (0, 7) return;
declare @now bigint = datediff_big(millisecond, '19700101', sysutcdatetime());
insert into "tidemark"."log_orderlines_7" with (rowlock) ("operation", "written_at", "key_1", "old_2")
select 1, @now, "i"."code", null
from inserted as i;
GO

create trigger "sales"."tidemark_orderlines_7_update" on "sales"."Order Lines" after update as
set nocount on;
set rowcount 0;
if cast(session_context(N'tidemark_muted') as int) in (0, 7) return;
declare @now bigint = datediff_big(millisecond, '19700101', sysutcdatetime());
insert into "tidemark"."log_orderlines_7" with (rowlock) ("operation", "written_at", "key_1", "old_2")
select case when "d"."code" is null then 1 when "i"."code" is null then -1 else 0 end, @now, coalesce("d"."code", "i"."code"), "d"."rep"
from deleted as d
full join inserted as i on ("d"."code" = "i"."code" and cast("d"."code" as nvarchar(max)) collate Latin1_General_BIN2 = cast("i"."code" as nvarchar(max)) collate Latin1_General_BIN2 and datalength("d"."code") = datalength("i"."code"))
where ("d"."code" is null or "i"."code" is null or (exists (
  select "d"."seq", "d"."rep", "d"."price", cast("d"."due" as nvarchar(34))
  except
  select "i"."seq", "i"."rep", "i"."price", cast("i"."due" as nvarchar(34)))));
if not exists (select 1 from deleted as d
join inserted as i on ("d"."code" = "i"."code" and cast("d"."code" as nvarchar(max)) collate Latin1_General_BIN2 = cast("i"."code" as nvarchar(max)) collate Latin1_General_BIN2 and datalength("d"."code") = datalength("i"."code"))
where not ((exists (
  select "d"."seq", "d"."rep", "d"."price", cast("d"."due" as nvarchar(34))
  except
  select "i"."seq", "i"."rep", "i"."price", cast("i"."due" as nvarchar(34)))))) return;
declare @all int, @known int;
select @all = count(*), @known = count(case when name in (N'code', N'seq', N'rep', N'price', N'due', N'notes', N'cache', N'version') then 1 end)
from sys.columns
where object_id = object_id(N'"sales"."Order Lines"') and generated_always_type = 0 and is_column_set = 0;
if ((@known = 8) and (not update("notes"))) begin
  if @all = @known return;
  set @now = 0;
end;
insert into "tidemark"."log_orderlines_7" with (rowlock) ("operation", "written_at", "key_1", "old_2")
select 0, @now, "d"."code", "d"."rep"
from deleted as d
join inserted as i on ("d"."code" = "i"."code" and cast("d"."code" as nvarchar(max)) collate Latin1_General_BIN2 = cast("i"."code" as nvarchar(max)) collate Latin1_General_BIN2 and datalength("d"."code") = datalength("i"."code"))
where not ((exists (
  select "d"."seq", "d"."rep", "d"."price", cast("d"."due" as nvarchar(34))
  except
  select "i"."seq", "i"."rep", "i"."price", cast("i"."due" as nvarchar(34)))));
GO

create trigger "sales"."tidemark_orderlines_7_delete" on "sales"."Order Lines" after delete as
set nocount on;
set rowcount 0;
if cast(session_context(N'tidemark_muted') as int) in (0, 7) return;
declare @now bigint = datediff_big(millisecond, '19700101', sysutcdatetime());
insert into "tidemark"."log_orderlines_7" with (rowlock) ("operation", "written_at", "key_1", "old_2")
select -1, @now, "d"."code", "d"."rep"
from deleted as d;
GO

create table "tidemark"."guard_orderlines_7" (
  "code" varchar(10) collate Latin1_General_CI_AS /* code page 1252 */ not null
)
GO

alter table "tidemark"."guard_orderlines_7" add constraint "tidemark_orderlines_7_guard" foreign key ("code") references "sales"."Order Lines" ("code")
GO

create procedure "tidemark"."orderlines_b4858c783926_select_5a177a307f0e" as
set nocount on;
select "s"."n", cast("t"."code" as nvarchar(10)), cast("t"."due" as nvarchar(34)), "t"."notes", "t"."price", "t"."rep", "t"."seq"
from dbo.#orderlines_b4858c783926_select as "s"
join "sales"."Order Lines" as "t" with (forceseek) on "t"."code" = cast("s"."c1" collate Latin1_General_CI_AS as varchar(8000));
GO

create procedure "tidemark"."orderlines_b4858c783926_lock_ed12325a70ce" as
set nocount on;
declare @table int = object_id(N'"sales"."Order Lines"'), @muted int = cast(session_context(N'tidemark_muted') as int);
if not exists (select 1 from sys.triggers where parent_id = @table and left(name, 9) <> N'tidemark_')
  and not exists (select 1 from sys.columns where object_id = @table
    and (generated_always_type <> 0 or type_name(system_type_id) = 'timestamp'))
  and not exists (select 1 from sys.change_tracking_tables where object_id = @table)
begin
exec sp_set_session_context N'tidemark_muted', 0;
update "t" set "due" = "t"."due"
from "sales"."Order Lines" as "t" with (forceseek, updlock, rowlock)
join dbo.#orderlines_b4858c783926_lock as "s" on "t"."code" = cast("s"."c1" collate Latin1_General_CI_AS as varchar(8000));
exec sp_set_session_context N'tidemark_muted', @muted;
end;
select "s"."n", cast("t"."code" as nvarchar(10)), cast("t"."due" as nvarchar(34)), "t"."notes", "t"."price", "t"."rep", "t"."seq"
from dbo.#orderlines_b4858c783926_lock as "s"
join "sales"."Order Lines" as "t" with (forceseek, updlock, rowlock) on "t"."code" = cast("s"."c1" collate Latin1_General_CI_AS as varchar(8000));
GO

create procedure "tidemark"."orderlines_b4858c783926_insert_e1e326790f51" as
set nocount on;
set identity_insert "sales"."Order Lines" on;
insert into "sales"."Order Lines" ("code", "due", "notes", "price", "rep", "seq")
select cast("s"."c1" collate Latin1_General_CI_AS as varchar(8000)), cast("s"."c2" as datetimeoffset(7)), "s"."c3" collate Latin1_General_CI_AS, cast("s"."c4" as money), "s"."c5", "s"."c6"
from dbo.#orderlines_b4858c783926_insert as "s";
select @@rowcount;
set identity_insert "sales"."Order Lines" off;
GO

create procedure "tidemark"."orderlines_b4858c783926_update_173619f912e6" as
set nocount on;
update "t" set "due" = cast("s"."c2" as datetimeoffset(7)), "notes" = "s"."c3" collate Latin1_General_CI_AS, "price" = cast("s"."c4" as money), "rep" = "s"."c5"
from "sales"."Order Lines" as "t" with (forceseek, rowlock)
join dbo.#orderlines_b4858c783926_update as "s" on "t"."code" = cast("s"."c1" collate Latin1_General_CI_AS as varchar(8000));
GO

create procedure "tidemark"."orderlines_b4858c783926_delete_81817bd4cd80" as
set nocount on;
delete "t"
from "sales"."Order Lines" as "t" with (forceseek, rowlock)
join dbo.#orderlines_b4858c783926_delete as "s" on "t"."code" = cast("s"."c1" collate Latin1_General_CI_AS as varchar(8000));
GO
