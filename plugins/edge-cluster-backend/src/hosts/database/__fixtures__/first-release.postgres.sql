CREATE TABLE public.knex_migrations (
    id integer NOT NULL,
    name character varying(255),
    batch integer,
    migration_time timestamp with time zone
);
CREATE SEQUENCE public.knex_migrations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.knex_migrations_id_seq OWNED BY public.knex_migrations.id;
CREATE TABLE public.knex_migrations_lock (
    index integer NOT NULL,
    is_locked integer
);
CREATE SEQUENCE public.knex_migrations_lock_index_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.knex_migrations_lock_index_seq OWNED BY public.knex_migrations_lock.index;
CREATE TABLE public.locks (
    name character varying(63) NOT NULL,
    taken_at bigint NOT NULL
);
COMMENT ON TABLE public.locks IS 'A transaction holds a lock by writing its row.';
CREATE TABLE public.name_claims (
    name character varying(63) NOT NULL,
    host character varying(63) NOT NULL,
    uid character varying(64) NOT NULL,
    claimed_at bigint NOT NULL,
    owner character varying(255) DEFAULT ''::character varying NOT NULL
);
COMMENT ON TABLE public.name_claims IS 'Which host has each cluster name. Rebuilt from the hosts if lost.';
COMMENT ON COLUMN public.name_claims.uid IS 'The object''s UID; empty while it is being made';
COMMENT ON COLUMN public.name_claims.claimed_at IS 'Milliseconds since 1970';
COMMENT ON COLUMN public.name_claims.owner IS 'Counts against the limit while the host cannot be listed';
CREATE TABLE public.reservations (
    id character varying(36) NOT NULL,
    name character varying(63) NOT NULL,
    host character varying(63) NOT NULL,
    owner character varying(255) NOT NULL,
    reserved_at bigint NOT NULL
);
COMMENT ON TABLE public.reservations IS 'Clusters that are about to count against a limit. Each row matters for a minute.';
COMMENT ON COLUMN public.reservations.reserved_at IS 'Milliseconds since 1970';
ALTER TABLE ONLY public.knex_migrations ALTER COLUMN id SET DEFAULT nextval('public.knex_migrations_id_seq'::regclass);
ALTER TABLE ONLY public.knex_migrations_lock ALTER COLUMN index SET DEFAULT nextval('public.knex_migrations_lock_index_seq'::regclass);
INSERT INTO public.knex_migrations VALUES (1, '20261225000000_name_claims.js', 1, '2026-12-29 20:19:55.583+00');
INSERT INTO public.knex_migrations VALUES (2, '20261225100000_reservations.js', 1, '2026-12-29 20:19:55.587+00');
INSERT INTO public.knex_migrations_lock VALUES (1, 0);
INSERT INTO public.locks VALUES ('reservations', 1798502400000);
INSERT INTO public.name_claims VALUES ('store-042', 'north', '0b7e4c1a-52d3-4f6e-9a18-3c5d7e9f1b20', 1798502400000, 'group:default/retail');
INSERT INTO public.reservations VALUES ('6f1d2b84-7c39-4e05-b1a6-d48e2f7a9c53', 'store-042', 'north', 'group:default/retail', 1798502400000);
SELECT pg_catalog.setval('public.knex_migrations_id_seq', 2, true);
SELECT pg_catalog.setval('public.knex_migrations_lock_index_seq', 1, true);
ALTER TABLE ONLY public.knex_migrations_lock
    ADD CONSTRAINT knex_migrations_lock_pkey PRIMARY KEY (index);
ALTER TABLE ONLY public.knex_migrations
    ADD CONSTRAINT knex_migrations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.locks
    ADD CONSTRAINT locks_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.name_claims
    ADD CONSTRAINT name_claims_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.reservations
    ADD CONSTRAINT reservations_pkey PRIMARY KEY (id);
