sources += embed.process(files('../../datasets/digits.csv', '../../datasets/iris.csv'))
