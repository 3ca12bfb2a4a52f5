--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: apalis; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA apalis;


--
-- Name: hstore; Type: EXTENSION; Schema: -; Owner: -
--

CREATE EXTENSION IF NOT EXISTS hstore WITH SCHEMA public;


--
-- Name: EXTENSION hstore; Type: COMMENT; Schema: -; Owner: -
--

COMMENT ON EXTENSION hstore IS 'data type for storing sets of (key, value) pairs';


--
-- Name: pgcrypto; Type: EXTENSION; Schema: -; Owner: -
--

CREATE EXTENSION IF NOT EXISTS pgcrypto WITH SCHEMA public;


--
-- Name: EXTENSION pgcrypto; Type: COMMENT; Schema: -; Owner: -
--

COMMENT ON EXTENSION pgcrypto IS 'cryptographic functions';


--
-- Name: generate_ulid(); Type: FUNCTION; Schema: apalis; Owner: -
--

CREATE FUNCTION apalis.generate_ulid() RETURNS text
    LANGUAGE plpgsql
    AS $$
DECLARE
  -- Crockford's Base32
  encoding   BYTEA = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
  timestamp  BYTEA = E'\\000\\000\\000\\000\\000\\000';
  output     TEXT = '';

  unix_time  BIGINT;
  ulid       BYTEA;
  rand       BYTEA;
BEGIN
  -- 6 timestamp bytes
  unix_time = (EXTRACT(EPOCH FROM CLOCK_TIMESTAMP()) * 1000)::BIGINT;
  timestamp = SET_BYTE(timestamp, 0, (unix_time >> 40)::BIT(8)::INTEGER);
  timestamp = SET_BYTE(timestamp, 1, (unix_time >> 32)::BIT(8)::INTEGER);
  timestamp = SET_BYTE(timestamp, 2, (unix_time >> 24)::BIT(8)::INTEGER);
  timestamp = SET_BYTE(timestamp, 3, (unix_time >> 16)::BIT(8)::INTEGER);
  timestamp = SET_BYTE(timestamp, 4, (unix_time >> 8)::BIT(8)::INTEGER);
  timestamp = SET_BYTE(timestamp, 5, unix_time::BIT(8)::INTEGER);

  -- 10 entropy bytes, taken from a core gen_random_uuid(). Bytes 1-6 and 11-14
  -- of the UUID are fully random (we skip the version/variant bytes at offsets
  -- 7 and 9), preserving the full 80 bits of ULID entropy.
  rand = uuid_send(gen_random_uuid());
  ulid = timestamp || substr(rand, 1, 6) || substr(rand, 11, 4);

  -- Encode the timestamp
  output = output || CHR(GET_BYTE(encoding, (GET_BYTE(ulid, 0) & 224) >> 5));
  output = output || CHR(GET_BYTE(encoding, (GET_BYTE(ulid, 0) & 31)));
  output = output || CHR(GET_BYTE(encoding, (GET_BYTE(ulid, 1) & 248) >> 3));
  output = output || CHR(GET_BYTE(encoding, ((GET_BYTE(ulid, 1) & 7) << 2) | ((GET_BYTE(ulid, 2) & 192) >> 6)));
  output = output || CHR(GET_BYTE(encoding, (GET_BYTE(ulid, 2) & 62) >> 1));
  output = output || CHR(GET_BYTE(encoding, ((GET_BYTE(ulid, 2) & 1) << 4) | ((GET_BYTE(ulid, 3) & 240) >> 4)));
  output = output || CHR(GET_BYTE(encoding, ((GET_BYTE(ulid, 3) & 15) << 1) | ((GET_BYTE(ulid, 4) & 128) >> 7)));
  output = output || CHR(GET_BYTE(encoding, (GET_BYTE(ulid, 4) & 124) >> 2));
  output = output || CHR(GET_BYTE(encoding, ((GET_BYTE(ulid, 4) & 3) << 3) | ((GET_BYTE(ulid, 5) & 224) >> 5)));
  output = output || CHR(GET_BYTE(encoding, (GET_BYTE(ulid, 5) & 31)));

  -- Encode the entropy
  output = output || CHR(GET_BYTE(encoding, (GET_BYTE(ulid, 6) & 248) >> 3));
  output = output || CHR(GET_BYTE(encoding, ((GET_BYTE(ulid, 6) & 7) << 2) | ((GET_BYTE(ulid, 7) & 192) >> 6)));
  output = output || CHR(GET_BYTE(encoding, (GET_BYTE(ulid, 7) & 62) >> 1));
  output = output || CHR(GET_BYTE(encoding, ((GET_BYTE(ulid, 7) & 1) << 4) | ((GET_BYTE(ulid, 8) & 240) >> 4)));
  output = output || CHR(GET_BYTE(encoding, ((GET_BYTE(ulid, 8) & 15) << 1) | ((GET_BYTE(ulid, 9) & 128) >> 7)));
  output = output || CHR(GET_BYTE(encoding, (GET_BYTE(ulid, 9) & 124) >> 2));
  output = output || CHR(GET_BYTE(encoding, ((GET_BYTE(ulid, 9) & 3) << 3) | ((GET_BYTE(ulid, 10) & 224) >> 5)));
  output = output || CHR(GET_BYTE(encoding, (GET_BYTE(ulid, 10) & 31)));
  output = output || CHR(GET_BYTE(encoding, (GET_BYTE(ulid, 11) & 248) >> 3));
  output = output || CHR(GET_BYTE(encoding, ((GET_BYTE(ulid, 11) & 7) << 2) | ((GET_BYTE(ulid, 12) & 192) >> 6)));
  output = output || CHR(GET_BYTE(encoding, (GET_BYTE(ulid, 12) & 62) >> 1));
  output = output || CHR(GET_BYTE(encoding, ((GET_BYTE(ulid, 12) & 1) << 4) | ((GET_BYTE(ulid, 13) & 240) >> 4)));
  output = output || CHR(GET_BYTE(encoding, ((GET_BYTE(ulid, 13) & 15) << 1) | ((GET_BYTE(ulid, 14) & 128) >> 7)));
  output = output || CHR(GET_BYTE(encoding, (GET_BYTE(ulid, 14) & 124) >> 2));
  output = output || CHR(GET_BYTE(encoding, ((GET_BYTE(ulid, 14) & 3) << 3) | ((GET_BYTE(ulid, 15) & 224) >> 5)));
  output = output || CHR(GET_BYTE(encoding, (GET_BYTE(ulid, 15) & 31)));

  RETURN output;
END
$$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: jobs; Type: TABLE; Schema: apalis; Owner: -
--

CREATE TABLE apalis.jobs (
    job bytea NOT NULL,
    id text NOT NULL,
    job_type text NOT NULL,
    status text DEFAULT 'Pending'::text NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    max_attempts integer DEFAULT 25 NOT NULL,
    run_at timestamp with time zone DEFAULT now() NOT NULL,
    last_result jsonb,
    lock_at timestamp with time zone,
    lock_by text,
    done_at timestamp with time zone,
    priority integer DEFAULT 0,
    idempotency_key text,
    metadata public.hstore
);


--
-- Name: get_jobs(text, text, integer); Type: FUNCTION; Schema: apalis; Owner: -
--

CREATE FUNCTION apalis.get_jobs(worker_id text, v_job_type text, v_job_count integer DEFAULT 5) RETURNS SETOF apalis.jobs
    LANGUAGE sql
    AS $$
    WITH jobs AS (
        SELECT id
        FROM apalis.jobs
        WHERE
            (
                status = 'Pending'
                OR (
                    status = 'Failed'
                    AND attempts < max_attempts
                )
            )
            AND run_at < now()
            AND job_type = v_job_type
        ORDER BY priority DESC, run_at ASC
        LIMIT v_job_count
        FOR UPDATE SKIP LOCKED
    )
    UPDATE apalis.jobs j
    SET
        status = 'Queued',
        lock_by = worker_id,
        lock_at = now()
    FROM jobs
    WHERE j.id = jobs.id
    RETURNING j.*;
$$;


--
-- Name: notify_new_jobs(); Type: FUNCTION; Schema: apalis; Owner: -
--

CREATE FUNCTION apalis.notify_new_jobs() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF NEW.run_at <= now() THEN
        PERFORM pg_notify(
            'apalis::job::insert',
            json_build_object(
                'job_type', NEW.job_type,
                'id', NEW.id,
                'run_at', NEW.run_at
            )::text
        );
    END IF;
    RETURN NEW;
END;
$$;


--
-- Name: push_job(text, json, text, timestamp with time zone, integer, integer); Type: FUNCTION; Schema: apalis; Owner: -
--

CREATE FUNCTION apalis.push_job(job_type text, job json DEFAULT NULL::json, status text DEFAULT 'Pending'::text, run_at timestamp with time zone DEFAULT now(), max_attempts integer DEFAULT 25, priority integer DEFAULT 0) RETURNS apalis.jobs
    LANGUAGE plpgsql
    AS $$

        DECLARE
            v_job_row apalis.jobs;
            v_job_id text;

        BEGIN
        IF job_type is not NULL and length(job_type) > 512 THEN raise exception 'Job_type is too long (max length: 512).' USING errcode = 'APAJT';
        END IF;

        IF max_attempts < 1 THEN raise exception 'Job maximum attempts must be at least 1.' USING errcode = 'APAMA';
        end IF;

        SELECT
            apalis.generate_ulid() INTO v_job_id;
        INSERT INTO
            apalis.jobs
        VALUES
            (
                job,
                v_job_id,
                job_type,
                status,
                0,
                max_attempts,
                run_at,
                NULL,
                NULL,
                NULL,
                NULL,
                priority
            )
            returning * INTO v_job_row;
            RETURN v_job_row;
END;
$$;


--
-- Name: _sqlx_migrations; Type: TABLE; Schema: apalis; Owner: -
--

CREATE TABLE apalis._sqlx_migrations (
    version bigint NOT NULL,
    description text NOT NULL,
    installed_on timestamp with time zone DEFAULT now() NOT NULL,
    success boolean NOT NULL,
    checksum bytea NOT NULL,
    execution_time bigint NOT NULL
);


--
-- Name: workers; Type: TABLE; Schema: apalis; Owner: -
--

CREATE TABLE apalis.workers (
    id text NOT NULL,
    worker_type text NOT NULL,
    storage_name text NOT NULL,
    layers text DEFAULT ''::text NOT NULL,
    last_seen timestamp with time zone DEFAULT now() NOT NULL,
    started_at timestamp with time zone
);


--
-- Name: fuelgauge_migrations; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.fuelgauge_migrations (
    version bigint NOT NULL,
    description text NOT NULL,
    installed_on timestamp with time zone DEFAULT now() NOT NULL,
    success boolean NOT NULL,
    checksum bytea NOT NULL,
    execution_time bigint NOT NULL
);


--
-- Name: labels; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.labels (
    number bigint NOT NULL,
    learner text,
    class text,
    purpose text
);


--
-- Name: learners; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.learners (
    name text NOT NULL,
    key_sha256 text NOT NULL,
    issued_ms bigint NOT NULL
);


--
-- Name: output_parts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.output_parts (
    number bigint NOT NULL,
    round bigint NOT NULL,
    part bigint NOT NULL,
    content bytea NOT NULL
);


--
-- Name: problems; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.problems (
    name text NOT NULL,
    revision text NOT NULL,
    cases bigint NOT NULL,
    package bytea NOT NULL
);


--
-- Name: submissions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.submissions (
    number bigint NOT NULL,
    token text NOT NULL,
    state text DEFAULT 'queued'::text NOT NULL,
    round bigint DEFAULT 0 NOT NULL,
    lone_starts bigint DEFAULT 0 NOT NULL,
    problem text,
    language text,
    verdict text,
    created_ms bigint NOT NULL,
    finished_ms bigint,
    callback_url text,
    dialect_fields text,
    progress text,
    result text,
    job text NOT NULL,
    dialect text NOT NULL,
    client text,
    turn bigint DEFAULT 0 NOT NULL
);


--
-- Name: submissions_number_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.submissions ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.submissions_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: support_files; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.support_files (
    id text NOT NULL,
    stored_ms bigint NOT NULL,
    size bigint NOT NULL,
    content bytea NOT NULL
);


--
-- Data for Name: _sqlx_migrations; Type: TABLE DATA; Schema: apalis; Owner: -
--

COPY apalis._sqlx_migrations (version, description, installed_on, success, checksum, execution_time) FROM stdin;
20220530084123	jobs workers	2026-12-31 10:56:45.115993+00	t	\\xd0839c6f57a379769dc27ccd581feb3d2709239c8f138e05271c9e3c760c4517a78a4d8912ab3d63b074b28d15ec74e9	10405727
20220709210445	add job fn	2026-12-31 10:56:45.127032+00	t	\\x14f906e53a627f1b27996e74e8e69dbc29ee70519e7af4f0032a27c75ed706a34af8bafecc8f8572855f314cbc5a7ba9	890849
20230330210841	replace add job fn	2026-12-31 10:56:45.128217+00	t	\\xd9b6e57e6de60db1647e2447cf36bf0eafbec266f1d482bd196affc97617efbc4c07bad826706c7b3a0b3960cf9f727b	5232008
20230408110421	drop old push job	2026-12-31 10:56:45.13378+00	t	\\x3656a91fe9c652ca23df775a601409a9252357f47088d6bcf2025fda2dd67e50c99ad94d1d2ca569c91c343189c58e33	616040
20230408234928	add get jobs fn 	2026-12-31 10:56:45.134635+00	t	\\x176c3acaf1097ff45da76d4c746af766640027b6721a056b3fc3fcc4ab8192344920b4415e8dae46f5136ee223ed5f6b	590762
20240225141841	replace add job fn remove jid	2026-12-31 10:56:45.135571+00	t	\\xc53560b7a312915d696ed6c7e18bda478d9bf1278c4d59e3c53b47c45d8a903f089c728a5ff2e131cd5b629cdfe7d4cb	1018120
20250210092135	include failed in get jobs	2026-12-31 10:56:45.136824+00	t	\\x810786bd8f1007bf523bec8ed9de0a9ae789e634e5434a1a5cc9c1b766bd758b4d37912ef390dcf95e8de23910eeef55	452876
20250223193249	fix get jobs conditional	2026-12-31 10:56:45.13745+00	t	\\xcfda3f3d62b4122b6321af0e45ba162fd3ad5d07f95e4eefe858600551167e31454ebd57d45b62e880336fcfef3ef2a7	417623
20250307001101	add job priority	2026-12-31 10:56:45.138034+00	t	\\xb5d318f2da5e909d66db190f58b76ae52f6808733d2a88d180555430d28518fee783fb0ff1e1c37ed1dc79627abd9694	843809
20250404160441	cleanup old push jobs fn	2026-12-31 10:56:45.13908+00	t	\\x962242ef0971de54905cafbdefe26a3c1f32c1c52ef13b6937c2920445b1ce97cd2dcf7db9c293becc95dc55412e7a15	512354
20250722071207	improve notify	2026-12-31 10:56:45.139768+00	t	\\xb3a1f712f8fbdfe38004134d8f55e49857b764f3277f38dd9d13299d5e0afbc895005b62fa0355b8a0d8595a38be6db7	550351
20251018164839	update result	2026-12-31 10:56:45.140487+00	t	\\xe4e3d1efc77746e4db164b49017c90785613b35520da84f9a5a3f8981d60420d9dec3c94af9e8632ab711ffac7c1e199	6040023
20251018164912	add metadata	2026-12-31 10:56:45.14679+00	t	\\x803a4510201392a36e20ef81c9b05230ffa734a292c875f87ea65bc73944642b1d260a38741c4bdb88c0096338c152c0	433537
20251018165007	move to bytes	2026-12-31 10:56:45.147508+00	t	\\xdcbb8181c56cc4b9511ddc940f81f5bb9420436d0f4edf1bc9978011324e6b8d5437c50830b8651e2168608d04977272	5008614
20251018165033	add started at	2026-12-31 10:56:45.15276+00	t	\\x21b1264f3881a4cf4fb209ff2cc75c21946441691745d7cbc9ab1dd812a1e1c08648e47ea8b4de060784da581dab2246	403292
20251018165056	queue jobs	2026-12-31 10:56:45.153398+00	t	\\xdd02b7e9c23a7da0f71bff73b469c51b7305d1830e7f4bd6de083c11315e8492801e242755d9981381760a5ace6d8fe7	630441
20251018165121	notify run at	2026-12-31 10:56:45.154157+00	t	\\xa99e6c60687ec15c1bf8132763db63a0d9d18e1ee814527254fc95ee733e65bdf2f0ae64ca86cae0d1f232654d189fda	596039
20251225090252	include primary keys	2026-12-31 10:56:45.154919+00	t	\\xfd9f16bd772c5682ecb3f6b0a21efed5581a85316770ab8d620b38346e9319ae239ef784e8eb46735d6be735e7b3b5be	1901397
20260508093314	idempotency key	2026-12-31 10:56:45.157021+00	t	\\xf2686534e1abbba2fcde715c1ca724e7937a4e1f49d6a9a462ed4f1c2e8b83518f4f78868a111d6451afba770207c2d0	1047493
20260605000000	confine generate ulid to apalis	2026-12-31 10:56:45.158246+00	t	\\xc56dbd61156387934579af19b51ba95bd0cbe203f9528f0cd619c191730788858eca89044a7aa0622d308b9a3028e2c5	1295914
20260824233636	streamline indices	2026-12-31 10:56:45.15972+00	t	\\x09c57f5bd9cce210564e8b12da0520289290ad729ef4205cdd55bd2a60ac85f889df8c23b20a4a01d959f0c8b5775a6d	3904366
20260826101335	metadata hstore	2026-12-31 10:56:45.163851+00	t	\\xcc38c9e6fd38157b443f6dd584e322405d49dedfd3a60867604102078a99320f97279e6c244cb87f84152ab9be7d41be	11164040
20260902075949	remove pl in get jobs	2026-12-31 10:56:45.175508+00	t	\\x0dc0483d69bf530508d451bec9346f7d14be68c37308b130910462d130cab0827eb2825d20072105c83ae3a66ed82c6b	769067
\.


--
-- Data for Name: jobs; Type: TABLE DATA; Schema: apalis; Owner: -
--

COPY apalis.jobs (job, id, job_type, status, attempts, max_attempts, run_at, last_result, lock_at, lock_by, done_at, priority, idempotency_key, metadata) FROM stdin;
\\x7b226e756d626572223a312c22726f756e64223a302c227475726e223a317d	01MB5VXJQWHRGDW64187PN71KR	fuelgauge	Done	1	25	2026-12-31 10:56:48+00	{"Ok": null}	2026-12-31 10:56:48.385312+00	b55fd9ea-95dd-4f68-a805-4c833cdeea6b/2	2026-12-31 10:56:48.390245+00	2147483646	\N	
\\x7b226e756d626572223a322c22726f756e64223a302c227475726e223a317d	01MB5VXJRQE7YP7XP21RGAVZBA	fuelgauge	Done	1	25	2026-12-31 10:56:48+00	{"Ok": null}	2026-12-31 10:56:48.40934+00	b55fd9ea-95dd-4f68-a805-4c833cdeea6b/2	2026-12-31 10:56:48.417724+00	2147483646	\N	
\\x7b226e756d626572223a332c22726f756e64223a302c227475726e223a317d	01MB5VXMV7DD0C372051N2GG8N	fuelgauge	Pending	0	25	2026-12-31 10:56:50+00	\N	\N	\N	\N	2147483646	\N	
\.


--
-- Data for Name: workers; Type: TABLE DATA; Schema: apalis; Owner: -
--

COPY apalis.workers (id, worker_type, storage_name, layers, last_seen, started_at) FROM stdin;
b55fd9ea-95dd-4f68-a805-4c833cdeea6b/2	fuelgauge	fuelgauge	Unspecified	2026-12-31 10:56:48.383938+00	\N
\.


--
-- Data for Name: fuelgauge_migrations; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.fuelgauge_migrations (version, description, installed_on, success, checksum, execution_time) FROM stdin;
1	first	2026-12-31 10:56:45.184216+00	t	\\xdbe77571428900006016d1ed80efc359cf997416ded783d9058243976ada491b8e21e29cc400304fc392a83390e6877e	6908449
2	dialects turns and outputs	2026-12-31 10:56:45.191785+00	t	\\x4a0a8d4d40ece8b5d83b27693204571b9428d3368a7d6044828947eccdccb3fd1fd94f604b1812ff3a3e9b6f3add1e42	3373964
3	learners classes and files	2026-12-31 10:56:45.195611+00	t	\\xa89310753e1c1337b89d30ed1cab3eeb5c1cc8c3e51ea67be2dca2893660bdc97565b28ba50f9bd557171858af5ecef4	7828211
\.


--
-- Data for Name: labels; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.labels (number, learner, class, purpose) FROM stdin;
1	Student One	\N	\N
\.


--
-- Data for Name: learners; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.learners (name, key_sha256, issued_ms) FROM stdin;
Student One	933b37e671534ada58ab9d3dae2a40af7f4bd708e8fabe48270ab17638b121b4	1798714608239
\.


--
-- Data for Name: output_parts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.output_parts (number, round, part, content) FROM stdin;
\.


--
-- Data for Name: problems; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.problems (name, revision, cases, package) FROM stdin;
double	9d3d54bf-2f62-497f-a483-57f11bdf9099	1	\\x504b030414000000080018579f5db44677fd040000000200000004000000312e696e33320400504b030414000000080018579f5d88b02432040000000200000005000000312e616e7333310200504b0102140314000000080018579f5db44677fd0400000002000000040000000000000000000000a48100000000312e696e504b0102140314000000080018579f5d88b024320400000002000000050000000000000000000000a48126000000312e616e73504b05060000000002000200650000004d0000000000
\.


--
-- Data for Name: submissions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.submissions (number, token, state, round, lone_starts, problem, language, verdict, created_ms, finished_ms, callback_url, dialect_fields, progress, result, job, dialect, client, turn) FROM stdin;
1	fbdf6441-a667-4e67-bebf-c7ddb3a052b8	done	0	0	\N	\N	AC	1798714608377	1798714608390	\N	\N	\N	{"verdict":"AC","run":{"schema":1,"status":"ok","exit_code":0,"fuel":0,"time_ns":0,"stalls":{"cache_misses":0,"far_cache_misses":0,"cache_fuel":0,"mispredictions":0,"misprediction_fuel":0},"memory_bytes":48,"memory":{"linear_peak_bytes":0,"static_bytes":0,"heap_bytes":0,"stack_bytes":48},"output_bytes":0,"limits":{"fuel":200000000000,"time_ns":10000000000,"memory_bytes":268435456,"stack_bytes":268435456,"output_bytes":16777216},"provenance":{"cost_model":"v2","module_sha256":"5647c39a1d25d8728350f9619025292a62e78a602068a2ad9b6f075751c93d99","input_sha256":"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855","seed":0},"host":{"wall_ns":487437,"cpu_ns":316122}},"stdout":"","stderr":""}	{"module":"(module (func (export \\"_start\\")))"}	v1	\N	1
2	3ac29fa5-a7fe-44a2-9877-8da494f4a08a	done	0	0	double	c	WA	1798714608406	1798714608417	\N	\N	\N	{"verdict":"WA","message":"1: expected \\"42\\", got no output","grade":{"id":"submission","path":"submission","language":"c","verdict":"WA","score":0.0,"max_score":1.0,"message":"1: expected \\"42\\", got no output","time_limit":{"fuel":200000000000,"time_ns":10000000000,"source":"default"},"cases":[{"name":"1","verdict":"WA","score":0.0,"max_score":1.0,"message":"expected \\"42\\", got no output","difference":{"line":1,"input":"21\\n","expected":"42\\n","got":""},"run":{"schema":1,"status":"ok","exit_code":0,"fuel":288,"time_ns":14,"stalls":{"cache_misses":0,"far_cache_misses":0,"cache_fuel":0,"mispredictions":0,"misprediction_fuel":0},"memory_bytes":65760,"memory":{"linear_peak_bytes":65536,"static_bytes":65536,"heap_bytes":0,"stack_bytes":224,"live_peak_bytes":0},"output_bytes":0,"limits":{"fuel":200000000000,"time_ns":10000000000,"memory_bytes":268435456,"stack_bytes":268435456,"output_bytes":16777216},"provenance":{"cost_model":"v2","module_sha256":"0d5e508e410f7d1c2145a175cf0c294f1fb88be8053a34325129f6c35254e2a0","input_sha256":"6e2ae11dad0616f66bbb2b6e6556f580bb987fd911d7132aa6bee2bfc7cc7b52","toolchain":"zig-0.17.1-gnu17-O2-14e2f8cc1818","seed":0},"host":{"wall_ns":535969,"cpu_ns":406436}}}]}}	{"language":"c","source":"int main() {}","problem":"double"}	v1	\N	1
3	5cfb47ac-fc7e-405e-82d1-da1020dbbe9f	queued	0	0	\N	\N	\N	1798714610530	\N	\N	\N	\N	\N	{"module":"(module (func (export \\"_start\\")))"}	v1	127.0.0.1	1
\.


--
-- Data for Name: support_files; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.support_files (id, stored_ms, size, content) FROM stdin;
abcdef01	1798714608435	4096	\\x6869
\.


--
-- Name: submissions_number_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.submissions_number_seq', 3, true);


--
-- Name: _sqlx_migrations _sqlx_migrations_pkey; Type: CONSTRAINT; Schema: apalis; Owner: -
--

ALTER TABLE ONLY apalis._sqlx_migrations
    ADD CONSTRAINT _sqlx_migrations_pkey PRIMARY KEY (version);


--
-- Name: jobs jobs_pkey; Type: CONSTRAINT; Schema: apalis; Owner: -
--

ALTER TABLE ONLY apalis.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);


--
-- Name: workers workers_pkey; Type: CONSTRAINT; Schema: apalis; Owner: -
--

ALTER TABLE ONLY apalis.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);


--
-- Name: fuelgauge_migrations fuelgauge_migrations_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.fuelgauge_migrations
    ADD CONSTRAINT fuelgauge_migrations_pkey PRIMARY KEY (version);


--
-- Name: labels labels_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.labels
    ADD CONSTRAINT labels_pkey PRIMARY KEY (number);


--
-- Name: learners learners_key_sha256_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.learners
    ADD CONSTRAINT learners_key_sha256_key UNIQUE (key_sha256);


--
-- Name: learners learners_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.learners
    ADD CONSTRAINT learners_pkey PRIMARY KEY (name);


--
-- Name: output_parts output_parts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.output_parts
    ADD CONSTRAINT output_parts_pkey PRIMARY KEY (number, round, part);


--
-- Name: problems problems_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.problems
    ADD CONSTRAINT problems_pkey PRIMARY KEY (name);


--
-- Name: submissions submissions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.submissions
    ADD CONSTRAINT submissions_pkey PRIMARY KEY (number);


--
-- Name: submissions submissions_token_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.submissions
    ADD CONSTRAINT submissions_token_key UNIQUE (token);


--
-- Name: support_files support_files_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.support_files
    ADD CONSTRAINT support_files_pkey PRIMARY KEY (id);


--
-- Name: idx_apalis_jobs_fetch_partial; Type: INDEX; Schema: apalis; Owner: -
--

CREATE INDEX idx_apalis_jobs_fetch_partial ON apalis.jobs USING btree (job_type, priority DESC, run_at) WHERE ((status = 'Pending'::text) OR ((status = 'Failed'::text) AND (attempts < max_attempts)));


--
-- Name: idx_apalis_jobs_lock_by; Type: INDEX; Schema: apalis; Owner: -
--

CREATE INDEX idx_apalis_jobs_lock_by ON apalis.jobs USING btree (lock_by);


--
-- Name: idx_apalis_workers_last_seen; Type: INDEX; Schema: apalis; Owner: -
--

CREATE INDEX idx_apalis_workers_last_seen ON apalis.workers USING btree (last_seen);


--
-- Name: idx_apalis_workers_worker_type; Type: INDEX; Schema: apalis; Owner: -
--

CREATE INDEX idx_apalis_workers_worker_type ON apalis.workers USING btree (worker_type);


--
-- Name: idx_jobs_idempotency_key; Type: INDEX; Schema: apalis; Owner: -
--

CREATE UNIQUE INDEX idx_jobs_idempotency_key ON apalis.jobs USING btree (job_type, idempotency_key);


--
-- Name: lidx; Type: INDEX; Schema: apalis; Owner: -
--

CREATE INDEX lidx ON apalis.jobs USING btree (lock_by);


--
-- Name: lsidx; Type: INDEX; Schema: apalis; Owner: -
--

CREATE INDEX lsidx ON apalis.workers USING btree (last_seen);


--
-- Name: unique_job_id; Type: INDEX; Schema: apalis; Owner: -
--

CREATE UNIQUE INDEX unique_job_id ON apalis.jobs USING btree (id);


--
-- Name: unique_worker_id; Type: INDEX; Schema: apalis; Owner: -
--

CREATE UNIQUE INDEX unique_worker_id ON apalis.workers USING btree (id);


--
-- Name: wtidx; Type: INDEX; Schema: apalis; Owner: -
--

CREATE INDEX wtidx ON apalis.workers USING btree (worker_type);


--
-- Name: labels_by_class; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX labels_by_class ON public.labels USING btree (class, number) WHERE (class IS NOT NULL);


--
-- Name: labels_by_learner; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX labels_by_learner ON public.labels USING btree (learner, number) WHERE (learner IS NOT NULL);


--
-- Name: submissions_by_end; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX submissions_by_end ON public.submissions USING btree (finished_ms) WHERE (finished_ms IS NOT NULL);


--
-- Name: submissions_by_problem; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX submissions_by_problem ON public.submissions USING btree (problem, number) WHERE (problem IS NOT NULL);


--
-- Name: submissions_waiting; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX submissions_waiting ON public.submissions USING btree (number) WHERE ((state <> 'done'::text) AND (round = 0));


--
-- Name: jobs notify_workers; Type: TRIGGER; Schema: apalis; Owner: -
--

CREATE TRIGGER notify_workers AFTER INSERT ON apalis.jobs FOR EACH ROW EXECUTE FUNCTION apalis.notify_new_jobs();


--
-- Name: jobs fk_worker_lock_by; Type: FK CONSTRAINT; Schema: apalis; Owner: -
--

ALTER TABLE ONLY apalis.jobs
    ADD CONSTRAINT fk_worker_lock_by FOREIGN KEY (lock_by) REFERENCES apalis.workers(id);


--
-- Name: labels labels_number_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.labels
    ADD CONSTRAINT labels_number_fkey FOREIGN KEY (number) REFERENCES public.submissions(number) ON DELETE CASCADE;


--
-- Name: output_parts output_parts_number_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.output_parts
    ADD CONSTRAINT output_parts_number_fkey FOREIGN KEY (number) REFERENCES public.submissions(number) ON DELETE CASCADE;


--
-- PostgreSQL database dump complete
--


