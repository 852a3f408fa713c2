all clean:
	$(MAKE) -C core $@
	$(MAKE) -C app $@
