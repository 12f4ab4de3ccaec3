from textwrap import dedent

import pytest

from remit.config_files import Sources, export, load, loads
from remit.policy.problems import InvalidConfig

CONFIG = """\
business_systems:
  crm:
    display_name: 客户管理
    roles: [rep]
    url_rules:
      - url: https://crm.test
    kb_collections: [kb_crm]
    controllers: [browser_core, search]
controllers:
  search:
    name: search
    allowed_business_systems: [crm]
    version: 1.10
    input_schema: {type: object, additionalProperties: False, properties: {z: {minimum: 0.50}, a: {}}}
    http: {method: post, path: /find, json: {q: "{z}", all: true, none: null}}
"""


def refusal(text):
    with pytest.raises(InvalidConfig) as caught:
        loads(dedent(text))
    return str(caught.value)


def test_export_then_import_changes_nothing():
    config = loads(CONFIG)
    files = export(config)
    assert {"systems/crm.yaml", "roles.yaml", "controllers/controller-registry.yaml"} <= set(files)
    assert export(Sources(files).config()) == files
    assert list(config.controllers["search"].parameters["properties"]) == ["z", "a"]
    assert config.controllers["search"].parameters["additionalProperties"] is False


def test_roles_and_collections_are_created_by_mention_and_controllers_are_not():
    config = loads(CONFIG)
    assert (list(config.roles), list(config.collections)) == (["rep"], ["kb_crm"])
    assert 'config.yaml:8: business_systems.crm.controllers: "serch" is not declared' in refusal(
        CONFIG.replace("browser_core, search", "serch")
    )


@pytest.mark.parametrize(
    "word", ["no", "on", "True", "007", "1.10", "12:30", "2024-01-02", "0x10", "1e3", "1_000", "8"]
)
def test_a_word_that_yaml_would_retype_is_kept_as_typed(word):
    config = loads(f"roles: {{r: {{display_name: '{word}'}}, s: {{display_name: {word} }}}}")
    assert config.roles["s"].display_name == word
    assert Sources(export(config)).config() == config


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(encoding):
    assert loads(CONFIG.replace("\n", "\r\n").encode(encoding)) == loads(CONFIG)


def test_deleting_the_last_role_of_a_list_leaves_nobody():
    config = loads("controllers:\n  c:\n    allowed_business_systems: ['*']\n    allowed_roles:\n    owner:\n")
    assert config.controllers["c"].allowed_roles == []


def test_a_repeated_key_names_both_lines():
    assert refusal("business_systems:\n  crm: {}\n  erp: {}\n  crm: {}\n") == (
        "config.yaml:4: business_systems.crm: This key is repeated. It first appears at config.yaml:2."
    )


def test_a_controller_in_two_files_names_both(tmp_path):
    for name in ("a.yaml", "b.YML"):
        (tmp_path / name).write_text("controllers:\n  send_notice: {allowed_business_systems: ['*']}\n")
    with pytest.raises(InvalidConfig, match=r"b\.YML:2.*send_notice.*a\.yaml:2"):
        load(tmp_path)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (
            "roles:\n  a:\n    dispaly_name: x",
            'config.yaml:3: roles.a.dispaly_name: Unknown key. Did you mean "display_name"?',
        ),
        ("Roles: {a: {}}", 'config.yaml:1: Roles: Unknown key. Did you mean "roles"?'),
        ("roles:\n\ta: {}", "config.yaml:2: This is not valid YAML"),
        ("roles:\n\ta: {}", "spaces, not tabs"),
        ("```yaml\nroles: {a: {}}\n```", "Remove ``` lines"),
        ("", "no configuration"),
        ("- a", "must start with keys"),
        ("roles: {a: !!python/object:os.system x}", "tags"),
        ("roles: {../a: {}}", "is not a key"),
        ("roles: {a: {}, A: {}}", "letter case"),
        ("roles: " + "[" * 100 + "]" * 100, "nested"),
        ("business_systems: {a: {url_rules: [{url: crm.test}]}}", "is not an address"),
        ("business_systems: {a: {url_rules: [{url: 'https://a.test/#/crm'}]}}", "regex"),
        ("business_systems: {a: {url_rules: [{url: 'https://a*.test'}]}}", "subdomains"),
        ("business_systems: {a: {url_rules: [{url: 'https://a.test', regex: '(?=x)'}]}}", "RE2"),
        ("controllers: {a: {allowed_business_systems: [gone]}}", '"gone" is not declared'),
        ("controllers: {a: {allowed_business_systems: [], parameters: {type: text}}}", "JSON Schema"),
        ("controllers: {a: {allowed_business_systems: [], parameters: {pattern: '('}}}", "JSON Schema"),
        ("controllers: {a: {allowed_business_systems: [], parameters: {$ref: 'http://a.test'}}}", "fetches no"),
        (
            "controllers: {a: {allowed_business_systems: [], depends_on: [b]},"
            " b: {allowed_business_systems: [], depends_on: [a]}}",
            "cycle",
        ),
    ],
)
def test_a_mistake_is_named(text, says):
    assert says in refusal(text)


def test_aliases_work_and_cannot_blow_up():
    config = loads("roles:\n  a: &a {display_name: x, description: y}\n  b: {<<: *a, description: z}")
    assert (config.roles["b"].display_name, config.roles["b"].description) == ("x", "z")
    bomb = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12))
    assert "too large" in refusal(bomb)


def test_a_file_in_a_legacy_encoding_or_a_newer_format_is_refused():
    with pytest.raises(InvalidConfig, match="Save it as UTF-8"):
        loads(CONFIG.encode("gbk"))
    with pytest.raises(InvalidConfig, match="newer Remit"):
        loads(b"# Remit configuration, format 2\nroles: {}")


def test_a_registry_with_no_rules_or_installed_modules_imports_and_grants_nothing():
    from remit.policy.compiled import Policy

    config = loads(
        dedent("""
        business_systems:
          erp: {display_name: 进销存, kb_collections: [kb_erp], controllers: [erp_report, browser_core]}
        controllers:
          browser_core: {allowed_business_systems: ["*"]}
          erp_stock: {allowed_business_systems: [erp], module: controllers.erp, function: stock, required_kb: kb_erp}
          erp_report:
            name: erp_report
            version: 1.4.2
            intent_tags: [report]
            required_context: [user_id, order_no]
            allowed_business_systems: [erp]
            depends_on: [erp_stock, browser_core]
        """)
    )
    assert not Policy(config).assembly_of("erp", frozenset({"anyone"})).controllers
