from remit_site.cli import main

main(prog_name="remit")
