program: src/shapes.o src/main.o
	$(CXX) -o $@ $^
